package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Allreduce in two levels, a slab at a time: reduce within each team, allreduce among the leaders, and broadcast within
 * each team. A host's link carries one rank's traffic, however many run there. Any op.
 *
 * @param oneLevel plans a phase with the algorithm that suits it
 */
public record TwoLevelAllreduce(Chooser oneLevel) implements TwoLevel {
    @Override
    public void plan(ScheduleBuilder steps, Call call) {
        Levels levels = new Levels(steps, call, oneLevel);
        // At least a segment for each leader, so that a ring among them moves whole segments.
        for (Call slab : call.slices(Math.max(call.slab(), call.segment() * levels.teamCount()))) {
            levels.amongLeaders(levels.reduceToLeader(slab.input(), slab.output()), slab.output());
            levels.bcastFromLeader(slab.output());
        }
    }

    @Override
    public double cost(CostModel call) {
        return call.slices((double) call.slab())
                * Levels.cost(call, oneLevel, Math.min(call.bytes(), call.slab()), Collective.REDUCE, Collective.BCAST);
    }
}
