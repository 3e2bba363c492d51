package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Reduce up a binomial tree, pipelined: a rank sends one segment to its parent while it starts on the next. Any op,
 * size and root. ceil(log2 p) latencies, and the root receives n as many times. Inner ranks use two segments of scratch
 * space in turn.
 */
public final class BinomialReduce {
    private BinomialReduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        BinomialTree tree = BinomialTree.of(call);
        boolean leaf = tree.children().isEmpty();
        DoubleBuffer buffers = new DoubleBuffer(steps);
        for (Call segment : call.slices(call.segment())) {
            Block home = call.isRoot() || leaf
                    ? segment.output()
                    : buffers.next(segment.input().bytes());
            Partial partial = new Partial(steps, segment.input(), home);
            for (BinomialTree.Subtree child : tree.children()) {
                partial.absorb(child.head(), child.head() < call.rank());
            }
            if (call.isRoot()) {
                partial.settle();
            } else {
                steps.awaitIfCrowded();
                steps.send(partial.value(), tree.parent());
            }
        }
    }

    public static double cost(CostModel call) {
        double segments = call.slices((double) call.segment());
        double segment = call.bytes() / segments;
        return call.log()
                * (call.message(segment)
                        + (segments - 1) * call.oneWay(1, segment)
                        + CostModel.reduce((double) call.bytes()));
    }
}
