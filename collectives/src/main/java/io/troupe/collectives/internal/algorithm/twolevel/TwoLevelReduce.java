package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Reduce in two levels, a slab at a time: within each team, then among the leaders. A team's data leaves its host
 * already reduced. Any op. A leader other than the root holds its team's result in a slab of scratch space.
 *
 * @param oneLevel plans a phase with the algorithm that suits it
 */
public record TwoLevelReduce(Chooser oneLevel) implements TwoLevel {
    @Override
    public void plan(ScheduleBuilder steps, Call call) {
        Levels levels = new Levels(steps, call, oneLevel);
        boolean needsScratch = levels.leads() && !levels.alone() && !call.isRoot();
        Block scratch =
                steps.scratch(needsScratch ? Math.min(call.slab(), call.input().bytes()) : 0);
        for (Call slab : call.slices(call.slab())) {
            Block into = needsScratch ? scratch.slice(0, slab.input().bytes()) : slab.output();
            levels.amongLeaders(levels.reduceToLeader(slab.input(), into), slab.output());
        }
    }

    @Override
    public double cost(CostModel call) {
        return call.slices((double) call.slab())
                * Levels.cost(call, oneLevel, Math.min(call.bytes(), call.slab()), Collective.REDUCE);
    }
}
