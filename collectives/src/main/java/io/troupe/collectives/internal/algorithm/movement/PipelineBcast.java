package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Broadcast along a chain that starts at the root: a rank forwards one piece while it receives the next. Any size and
 * root. Each link carries n once, but the last rank waits p - 1 piece times for its first, so it suits vectors of
 * many more pieces than there are ranks.
 */
public final class PipelineBcast {
    private PipelineBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        for (Call segment : call.slices(call.piece(call.agreedBytes()))) {
            if (!call.isRoot()) {
                steps.receive(segment.output(), call.ahead(-1));
            }
            steps.awaitAll();
            if (call.ahead(1) != call.root()) {
                steps.send(segment.output(), call.ahead(1));
            }
        }
    }
}
