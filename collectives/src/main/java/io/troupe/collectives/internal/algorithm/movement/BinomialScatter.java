package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.function.Function;

/**
 * Scatter down a binomial tree, for equal blocks. Any size and root; ceil(log2 p) latencies, and the root sends (p -
 * 1)n straight from its input. An inner rank holds its subtree's blocks in scratch space, so this is for small blocks.
 */
public final class BinomialScatter {
    private BinomialScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        BinomialTree tree = BinomialTree.of(call);
        Function<BinomialTree.Subtree, Block> blocksOf = tree.layOut(steps, call.output(), call.input());
        descend(steps, tree, blocksOf);
        steps.copy(blocksOf.apply(tree.self()), call.output());
    }

    static void descend(ScheduleBuilder steps, BinomialTree tree, Function<BinomialTree.Subtree, Block> blocksOf) {
        if (tree.parent() >= 0) {
            steps.receive(blocksOf.apply(tree.own()), tree.parent());
            steps.awaitAll();
        }
        for (BinomialTree.Subtree child : tree.farthestFirst()) {
            steps.send(blocksOf.apply(child), child.head());
        }
    }
}
