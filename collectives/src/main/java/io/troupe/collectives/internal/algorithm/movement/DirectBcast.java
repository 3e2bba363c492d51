package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * The root sends the vector to every rank itself. Any size and root; one trip. Between hosts the root sends (p - 1)n. In shared memory
 * it writes n for all of them, a segment at a time, so that each segment is still there for the slowest reader.
 */
public final class DirectBcast {
    private DirectBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        if (!call.isOnOneHost()) {
            move(steps, call, call.output());
            return;
        }
        int readers = call.isRoot() ? call.size() - 1 : 1;
        for (Call segment : call.slices(call.segment())) {
            // The last segment may still be under way, if there is room for both.
            steps.awaitFirst(steps.transfers() - (2 * readers <= ScheduleBuilder.MAX_OUTSTANDING ? readers : 0));
            move(steps, call, segment.output());
        }
    }

    private static void move(ScheduleBuilder steps, Call call, Block block) {
        if (!call.isRoot()) {
            steps.receive(block, call.root());
            return;
        }
        for (int distance = 1; distance < call.size(); distance++) {
            if (distance % ScheduleBuilder.MAX_OUTSTANDING == 1 && distance > 1) {
                steps.awaitAll();
            }
            steps.send(block, call.ahead(distance));
        }
    }

    public static double cost(CostModel call) {
        if (call.multicasts()) {
            double copies = Math.ceil((call.ranks() - 1.0) / ScheduleBuilder.MAX_OUTSTANDING);
            return call.trips(1)
                    + call.oneWay(call.slices((double) call.segment()) * call.fan(), copies * call.bytes());
        }
        return call.spansHosts()
                ? call.trips(1) + call.oneWay(call.fan(), (call.ranks() - 1.0) * call.bytes())
                : CostModel.NEVER;
    }
}
