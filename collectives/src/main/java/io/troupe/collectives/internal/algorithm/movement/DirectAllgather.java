package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Each rank sends its block to every other itself. Any size, and unequal blocks; p - 1 messages a rank, but none waits
 * for another, which suits a few ranks, above all when they outnumber the cores.
 */
public final class DirectAllgather {
    private DirectAllgather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Pieces blocks = call.received();
        PairwiseExchange.plan(steps, call, peer -> call.input(), blocks::get);
        steps.copy(call.input(), blocks.get(call.rank()));
    }

    public static double cost(CostModel call) {
        return PairwiseExchange.cost(call, (double) call.longestBlock());
    }
}
