package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Dissemination barrier (Hensgen, Finkel and Manber). In round k each rank signals the rank 2^k ahead and waits for the
 * one 2^k behind. Any size; ceil(log2 p) messages a rank.
 */
public final class DisseminationBarrier {
    private DisseminationBarrier() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        for (int distance = 1; distance < call.size(); distance *= 2) {
            steps.send(Block.EMPTY, call.ahead(distance));
            steps.receive(Block.EMPTY, call.ahead(-distance));
            steps.awaitAll();
        }
    }

    public static double cost(CostModel call) {
        return call.trips(call.log()) + call.exchange(call.log(), 0);
    }
}
