package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.function.Function;

/**
 * Gather up a binomial tree, for equal blocks. Any size and root; ceil(log2 p) latencies, and the root receives (p -
 * 1)n straight into its output. An inner rank holds its subtree's blocks in scratch space, so this is for small blocks.
 */
public final class BinomialGather {
    private BinomialGather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        BinomialTree tree = BinomialTree.of(call);
        Function<BinomialTree.Subtree, Block> blocksOf = tree.layOut(steps, call.input(), call.output());
        for (BinomialTree.Subtree child : tree.children()) {
            steps.receive(blocksOf.apply(child), child.head());
        }
        steps.copy(call.input(), blocksOf.apply(tree.self()));
        if (!call.isRoot()) {
            steps.awaitAll();
            steps.send(blocksOf.apply(tree.own()), tree.parent());
        }
    }

    public static double cost(CostModel call) {
        double moved = (call.ranks() - 1.0) * call.bytes();
        return call.trips(call.log()) + call.exchange(call.log(), moved, moved);
    }
}
