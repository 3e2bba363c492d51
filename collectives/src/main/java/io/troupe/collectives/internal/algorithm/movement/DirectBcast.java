package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/** The root sends the vector to every rank itself. Any size and root; one trip, and the root sends (p - 1)n. */
public final class DirectBcast {
    private DirectBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        if (!call.isRoot()) {
            steps.receive(call.output(), call.root());
            return;
        }
        for (int distance = 1; distance < call.size(); distance++) {
            steps.awaitIfCrowded();
            steps.send(call.output(), call.ahead(distance));
        }
    }

    public static double cost(CostModel call) {
        return call.trips(1) + call.oneWay(call.fan(), (call.ranks() - 1.0) * call.bytes());
    }
}
