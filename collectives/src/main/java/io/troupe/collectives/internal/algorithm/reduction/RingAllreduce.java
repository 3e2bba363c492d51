package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.movement.RingAllgather;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Ring allreduce (Patarasuk and Yuan), p segments at a time: each piece goes once round the ring collecting
 * contributions, and once more as a result. Pieces start at different ranks, so the op must commute. 2(p - 1) rounds
 * for each p segments, under 2n bytes at any size, and no scratch space.
 */
public final class RingAllreduce {
    private RingAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        for (Call lap : call.slices(call.segment() * call.size())) {
            Pieces result = Pieces.even(lap.output(), call.size(), call.unit());
            Pieces own = result.over(lap.input());
            for (int hop = 1; hop < call.size(); hop++) {
                int arriving = call.ahead(-hop - 1);
                steps.send((hop == 1 ? own : result).get(call.ahead(-hop)), call.ahead(1));
                steps.receiveReduce(call.ahead(-1), true, own.get(arriving), result.get(arriving));
                steps.awaitAll();
            }
            RingAllgather.circulate(steps, call, result, (call.size() == 1 ? own : result).get(call.rank()));
        }
    }

    public static double cost(CostModel call) {
        double rounds = 2 * (call.ranks() - 1) * call.slices((double) call.segment() * call.ranks());
        double moved = 2 * (call.bytes() - (double) call.bytes() / call.ranks());
        return call.trips(rounds)
                + call.exchange(rounds, moved, moved * call.placement().mostOnAHost())
                + CostModel.reduce(moved / 2);
    }
}
