package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Every rank sends its block straight to the root, an empty one too. Only the root need know the sizes. p - 1 messages
 * at the root, each byte moved once, and no scratch space.
 */
public final class LinearGather {
    private LinearGather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        if (!call.isRoot()) {
            steps.send(call.input(), call.root());
            return;
        }
        Pieces blocks = call.received();
        for (int distance = 1; distance < call.size(); distance++) {
            steps.awaitIfCrowded();
            steps.receive(blocks.get(call.ahead(distance)), call.ahead(distance));
        }
        steps.copy(call.input(), blocks.get(call.rank()));
    }

    public static double cost(CostModel call) {
        double moved = (call.ranks() - 1.0) * call.bytes();
        return call.trips(1) + call.oneWay(call.fan(), moved, moved);
    }
}
