package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Chooser;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Barrier in two levels: each team reports to its leader by an empty gather, the leaders hold a barrier, and each
 * releases its team by an empty broadcast. Only leaders use the network.
 *
 * @param oneLevel plans a phase with the algorithm that suits it
 */
public record TwoLevelBarrier(Chooser oneLevel) implements TwoLevel {
    @Override
    public void plan(ScheduleBuilder steps, Call call) {
        Levels levels = new Levels(steps, call, oneLevel);
        levels.withinTeam(Collective.GATHER, Block.EMPTY, Block.EMPTY);
        levels.amongLeaders(Block.EMPTY, Block.EMPTY);
        levels.bcastFromLeader(Block.EMPTY);
    }

    @Override
    public double cost(CostModel call) {
        return Levels.cost(call, oneLevel, 0, Collective.GATHER, Collective.BCAST);
    }
}
