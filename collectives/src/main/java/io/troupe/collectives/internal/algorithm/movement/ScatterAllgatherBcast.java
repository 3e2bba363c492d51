package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.BinomialTree;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.stream.IntStream;

/**
 * Van de Geijn's broadcast: scatter p pieces down a binomial tree, then allgather them, here by Bruck's method. Any
 * size and root; 2 ceil(log2 p) latencies and under 2n bytes a rank. The root only sends, so its buffer may be
 * read-only.
 */
public final class ScatterAllgatherBcast {
    private ScatterAllgatherBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        BinomialTree tree = BinomialTree.of(call);
        // Cuts at multiples of eight never fall inside a primitive, so every piece is copied in bulk.
        Pieces pieces = Pieces.even(call.output(), call.size(), Long.BYTES * call.unit());
        BinomialScatter.descend(steps, tree, subtree -> pieces.range(subtree.first(), subtree.end()));
        steps.awaitAll();
        BruckAllgather.circulate(steps, call, pieces, pieces.get(call.rank()), call.root());
    }

    public static double cost(CostModel call) {
        double moved = call.bytes() - (double) call.bytes() / call.ranks();
        double scatter = IntStream.rangeClosed(1, call.log())
                .mapToDouble(level -> call.message((double) call.bytes() / (1L << level)))
                .sum();
        return scatter + call.trips(call.log()) + call.exchange(call.log() + 1, moved);
    }
}
