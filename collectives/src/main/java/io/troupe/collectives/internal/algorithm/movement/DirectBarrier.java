package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/** Each rank signals every other. Any size; p - 1 messages a rank, but none waits for another. */
public final class DirectBarrier {
    private DirectBarrier() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        PairwiseExchange.plan(steps, call, peer -> Block.EMPTY, peer -> Block.EMPTY);
    }

    public static double cost(CostModel call) {
        return PairwiseExchange.cost(call, 0);
    }
}
