package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.function.IntFunction;

/**
 * Each pair of ranks swaps its equal blocks directly, a segment at a time. Any size; p - 1 messages for each segment of
 * a block, and each byte crosses a link once. In place it needs at most a slab of scratch space, else none.
 */
public final class PairwiseAlltoall {
    private PairwiseAlltoall() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Pieces sent = call.sent();
        Pieces received = call.received();
        long segment = call.segment();
        for (long at : Pieces.starts(call.agreedBytes(), segment)) {
            IntFunction<Block> from = peer -> sent.get(peer).clip(at, segment);
            IntFunction<Block> into = peer -> received.get(peer).clip(at, segment);
            PairwiseExchange.plan(steps, call, from, into);
            steps.copy(from.apply(call.rank()), into.apply(call.rank()));
        }
    }

    public static double cost(CostModel call) {
        double slices = call.slices((double) call.segment());
        return slices * PairwiseExchange.cost(call, call.bytes() / slices);
    }
}
