package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Broadcast down a binomial tree: each rank receives the vector once and passes it to its children. Any size and root;
 * ceil(log2 p) latencies, and the root sends n as many times.
 */
public final class BinomialBcast {
    private BinomialBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        BinomialTree tree = BinomialTree.of(call);
        if (!call.isRoot()) {
            steps.receive(call.output(), tree.parent());
            steps.awaitAll();
        }
        for (BinomialTree.Subtree child : tree.farthestFirst()) {
            steps.send(call.output(), child.head());
        }
    }

    public static double cost(CostModel call) {
        // A rank's sends share its time, so the first child has the vector no sooner than the last.
        int levels = call.log();
        return call.trips(levels) + call.oneWay(2 * levels - 1, levels * (levels + 1) / 2.0 * call.bytes());
    }
}
