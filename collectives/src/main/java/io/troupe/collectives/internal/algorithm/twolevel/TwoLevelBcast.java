package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Broadcast in two levels: among the leaders, then within each team. The vector enters a host through one rank, however
 * many run there.
 *
 * @param oneLevel plans a phase with the algorithm that suits it
 */
public record TwoLevelBcast(Chooser oneLevel) implements TwoLevel {
    @Override
    public void plan(ScheduleBuilder steps, Call call) {
        Levels levels = new Levels(steps, call, oneLevel);
        levels.amongLeaders(call.output(), call.output());
        levels.bcastFromLeader(call.output());
    }

    @Override
    public double cost(CostModel call) {
        return Levels.cost(call, oneLevel, call.bytes(), Collective.BCAST);
    }
}
