package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Ring reduce-scatter, a segment of every share at a time: each goes once round the ring collecting contributions, and
 * ends at its rank. Shares start at different ranks, so the op must commute. Any size and shares; p - 1 rounds a
 * segment. A rank talks to two others only, so with consecutive ranks on each host a byte of the vector leaves a host
 * once. Two segments of scratch space.
 */
public final class RingReduceScatter {
    private RingReduceScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Pieces shares = Pieces.of(call.input(), call.shape().received());
        long longest = call.longestAgreedBlock();
        long segment = call.segment();
        DoubleBuffer buffers = new DoubleBuffer(steps);
        for (long at : Pieces.starts(longest, segment)) {
            Block partial = shares.get(call.ahead(-1)).clip(at, segment);
            for (int hop = 1; hop < call.size(); hop++) {
                Block own = shares.get(call.ahead(-hop - 1)).clip(at, segment);
                steps.send(partial, call.ahead(1));
                partial = buffers.next(Math.min(longest, segment)).slice(0, own.bytes());
                steps.receiveReduce(call.ahead(-1), true, own, partial);
                steps.awaitAll();
            }
            steps.copy(partial, call.output().clip(at, segment));
        }
    }

    public static double cost(CostModel call) {
        double segments = Math.max(1, Math.ceil((double) call.longestBlock() / call.segment()));
        return segments * call.ring(call.longestBlock() / segments)
                + CostModel.reduce((call.ranks() - 1.0) * call.bytes());
    }
}
