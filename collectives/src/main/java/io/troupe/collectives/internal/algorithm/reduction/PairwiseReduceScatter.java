package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Sizes;

/**
 * Pairwise reduce-scatter, a segment of every share at a time: in round k a rank sends the rank k ahead its part of
 * that rank's share, and reduces what comes from the rank k behind. Any op, size and shares. p - 1 rounds a segment,
 * and each byte crosses a link once. At most two segments of scratch space, and none for a commutative op out of place.
 */
public final class PairwiseReduceScatter {
    private PairwiseReduceScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Sizes sizes = call.shape().received();
        for (long at : Pieces.starts(call.longestAgreedBlock(), call.segment())) {
            steps.scope(() -> planSegment(steps, call, Pieces.of(call.input(), sizes), at));
        }
    }

    public static double cost(CostModel call) {
        double rounds = (call.ranks() - 1) * call.slices((double) call.segment());
        double moved = (call.ranks() - 1.0) * call.bytes();
        return call.trips(rounds) + call.exchange(rounds, moved) + CostModel.reduce(moved);
    }

    private static void planSegment(ScheduleBuilder steps, Call call, Pieces shares, long at) {
        Block own = shares.get(call.rank()).clip(at, call.segment());
        Block result = call.output().clip(at, call.segment());
        // In place the result belongs on top of other shares, which are spent only when this segment's rounds are over.
        boolean displaces = own.space() == result.space() && !own.equals(result);
        Block home = displaces ? steps.scratch(own.bytes()) : result;
        Partial lower = new Partial(steps, own, home);
        // Higher ranks arrive last first, so to keep rank order they are reduced apart and then put on the right.
        boolean apart = !call.shape().commutative() && call.rank() < call.size() - 1;
        Block higher = apart ? steps.scratch(own.bytes()) : Block.EMPTY;

        for (int distance = 1; distance < call.size(); distance++) {
            Block outgoing = shares.get(call.ahead(distance)).clip(at, call.segment());
            if (at == 0 || outgoing.bytes() > 0) {
                steps.send(outgoing, call.ahead(distance));
            }
            int from = call.ahead(-distance);
            if (at == 0 || own.bytes() > 0) {
                if (!apart || from < call.rank()) {
                    lower.absorb(from, from < call.rank());
                } else if (from == call.size() - 1) {
                    steps.receive(higher, from);
                } else {
                    steps.receiveReduce(from, true, higher, higher);
                }
            }
            steps.awaitAll();
        }
        if (apart) {
            steps.reduce(lower.value(), higher, home);
        } else {
            lower.settle();
        }
        steps.copy(home, result);
    }
}
