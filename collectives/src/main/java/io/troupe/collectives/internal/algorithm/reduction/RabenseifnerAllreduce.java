package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Rabenseifner's allreduce, a slab at a time: reduce-scatter by recursive halving, then allgather by retracing those
 * steps. Any op, and no scratch space. 2 log2 p rounds a slab and under 2n bytes; if p is not a power of two, two more
 * rounds and 2n more bytes.
 */
public final class RabenseifnerAllreduce {
    private RabenseifnerAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Butterfly butterfly = new Butterfly(steps, call);
        for (Call slab : call.slices(call.slab())) {
            Pieces result = Pieces.even(slab.output(), butterfly.nodes(), call.unit());
            butterfly.reduceScatter(slab.input(), result);
            for (int distance = butterfly.nodes() / 2; butterfly.acts() && distance > 0; distance /= 2) {
                int partner = butterfly.partner(distance);
                steps.send(butterfly.kept(result, butterfly.node(), distance), partner);
                steps.receive(butterfly.kept(result, butterfly.node() ^ distance, distance), partner);
                steps.awaitAll();
            }
            butterfly.foldOut(slab.output());
        }
    }

    public static double cost(CostModel call) {
        double slabs = call.slices((double) call.slab());
        double slab = call.bytes() / slabs;
        int rounds = Butterfly.rounds(call);
        return slabs
                * (Butterfly.halvingCost(call, slab)
                        + call.trips(rounds)
                        + call.exchange(rounds, Butterfly.givenAway(call, slab))
                        + Butterfly.foldCost(call, slab));
    }
}
