package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Allreduce at the speed of the hosts' ports. Each leader owns a share of the vector. Each team reduces a piece to its
 * leader, which sends it to the owner. That reduces the teams' pieces in order and sends the result back. Any op. Two
 * trips between hosts, which overlap from chunk to chunk, and less than 2n through each port. A slab of scratch space.
 */
public final class StreamedAllreduce {
    private StreamedAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Teams teams = Teams.of(call);
        Pieces outputs = Pieces.even(call.output(), teams.count(), call.unit());
        Pipeline pipeline =
                new Pipeline(steps, call, teams.count(), outputs.get(0).bytes());
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (int distance = 1; distance <= teams.count(); distance++) {
            int share = (teams.own() + distance) % teams.count();
            int owner = teams.leaders().get(share);
            Lane output = pipeline.lane(outputs.get(share));
            team.reduceToOwner(owner, pipeline.lane(outputs.over(call.input()).get(share)), () -> output, output);
            if (owner == call.rank()) {
                teams.leadersAfter(share).forEach(leader -> pipeline.send(1, output, leader));
            } else if (team.leads()) {
                pipeline.receive(1, output, owner);
            }
            team.bcastFromLeader(2, output);
        }
        pipeline.run();
    }

    public static double cost(CostModel call) {
        int teams = call.teams();
        double share = (double) call.bytes() / teams;
        double chunks = Pipeline.chunks(call, teams, share);
        return Pipeline.cost(call, 2, 2, chunks, teams - 1, share * (teams - 1))
                + 2 * TeamChain.cost(call, teams, call.bytes() / chunks)
                + CostModel.reduce(call.bytes() / chunks);
    }
}
