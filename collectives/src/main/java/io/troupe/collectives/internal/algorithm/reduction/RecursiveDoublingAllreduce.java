package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Allreduce by recursive doubling: in round k ranks 2^k apart swap what they have, and both put the lower one's on the
 * left, so all end with the same bits. Any op. log2 p rounds of n bytes, and two more if p is not a power of two. At
 * most a segment of scratch space, and none for two ranks out of place.
 */
public final class RecursiveDoublingAllreduce {
    private RecursiveDoublingAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Butterfly butterfly = new Butterfly(steps, call);
        for (Call segment : call.slices(call.segment())) {
            Partial partial = new Partial(steps, segment.input(), segment.output());
            butterfly.foldIn(partial);
            if (butterfly.acts()) {
                for (int distance = 1; distance < butterfly.nodes(); distance *= 2) {
                    int partner = butterfly.partner(distance);
                    partial.exchange(partner, partner, butterfly.partnerIsLeft(distance));
                }
                partial.settle();
            }
            butterfly.foldOut(segment.output());
        }
    }

    public static double cost(CostModel call) {
        double segments = call.slices((double) call.segment());
        double segment = call.bytes() / segments;
        double round = call.trips(1) + call.exchange(1, segment) + CostModel.reduce(segment);
        return segments * (Butterfly.rounds(call) * round + 2 * Butterfly.foldCost(call, segment));
    }
}
