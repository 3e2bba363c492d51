package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * The root sends each rank its block directly, an empty one too. Only the root need know the sizes. p - 1 messages at
 * the root, each byte moved once, and no scratch space.
 */
public final class LinearScatter {
    private LinearScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        if (!call.isRoot()) {
            steps.receive(call.output(), call.root());
            return;
        }
        Pieces blocks = call.sent();
        for (int distance = 1; distance < call.size(); distance++) {
            steps.awaitIfCrowded();
            steps.send(blocks.get(call.ahead(distance)), call.ahead(distance));
        }
        steps.copy(blocks.get(call.rank()), call.output());
    }
}
