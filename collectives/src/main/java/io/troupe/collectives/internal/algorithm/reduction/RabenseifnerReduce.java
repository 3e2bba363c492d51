package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.stream.IntStream;

/**
 * Rabenseifner's reduce, a slab at a time: reduce-scatter by recursive halving, then gather to the root by retracing
 * those steps. Any op and root. 2 log2 p rounds a slab and under 2n bytes; if p is not a power of two, one more round
 * and n more bytes. Ranks other than the root use a slab of scratch space.
 */
public final class RabenseifnerReduce {
    private RabenseifnerReduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Butterfly butterfly = new Butterfly(steps, call);
        boolean needsScratch = butterfly.acts() && !call.isRoot();
        Block scratch =
                steps.scratch(needsScratch ? Math.min(call.slab(), call.input().bytes()) : 0);
        for (Call slab : call.slices(call.slab())) {
            Block work = needsScratch ? scratch.slice(0, slab.input().bytes()) : slab.output();
            Pieces result = Pieces.even(work, butterfly.nodes(), call.unit());
            butterfly.reduceScatter(slab.input(), result);
            if (butterfly.acts()) {
                gather(steps, butterfly, result, butterfly.nodeOf(call.root()));
            }
        }
    }

    public static double cost(CostModel call) {
        double slabs = call.slices((double) call.slab());
        double slab = call.bytes() / slabs;
        double gather = IntStream.rangeClosed(1, Butterfly.rounds(call))
                .mapToDouble(round -> call.message(slab / (1 << round)))
                .sum();
        return slabs * (Butterfly.halvingCost(call, slab) + gather);
    }

    private static void gather(ScheduleBuilder steps, Butterfly butterfly, Pieces result, int rootNode) {
        int node = butterfly.node();
        for (int distance = butterfly.nodes() / 2; distance > 0; distance /= 2) {
            if (((node ^ rootNode) & distance) != 0) {
                steps.awaitAll();
                steps.send(butterfly.kept(result, node, distance), butterfly.partner(distance));
                break;
            }
            steps.receive(butterfly.kept(result, node ^ distance, distance), butterfly.partner(distance));
        }
        steps.awaitAll();
    }
}
