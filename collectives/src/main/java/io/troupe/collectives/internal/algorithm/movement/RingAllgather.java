package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Ring allgather: p - 1 times, each rank passes the block that it got last to the next rank. Any size, and unequal
 * blocks; p - 1 latencies and (p - 1)n bytes. A rank talks to two others only, so with consecutive ranks on each host a
 * block enters a host once.
 */
public final class RingAllgather {
    private RingAllgather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        circulate(steps, call, call.received(), call.input());
    }

    /** Rank r starts with block r, in {@code own}, and ends with all. */
    public static void circulate(ScheduleBuilder steps, Call call, Pieces blocks, Block own) {
        if (call.size() == 1) {
            steps.copy(own, blocks.get(0));
        }
        for (int hop = 0; hop < call.size() - 1; hop++) {
            steps.send(hop == 0 ? own : blocks.get(call.ahead(-hop)), call.ahead(1));
            steps.receive(blocks.get(call.ahead(-hop - 1)), call.ahead(-1));
            if (hop == 0) {
                steps.copy(own, blocks.get(call.rank()));
            }
            steps.awaitAll();
        }
    }

    public static double cost(CostModel call) {
        return call.ring((double) call.longestBlock());
    }
}
