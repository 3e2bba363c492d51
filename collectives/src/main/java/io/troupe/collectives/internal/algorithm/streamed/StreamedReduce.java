package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.List;

/**
 * Reduce at the speed of the hosts' ports. Each leader outside the root's team owns a share of the vector. An owner
 * reduces the teams' pieces of its share in order, and sends the result to the root. Of two teams, the root's owns it
 * all. Any op and root. Two trips between hosts, which overlap from chunk to chunk, and n through each port. Two slabs
 * of scratch space.
 */
public final class StreamedReduce {
    private StreamedReduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        // A team's line starts at its leader, and so keeps rank order only if that is its first rank.
        Teams teams = Teams.ledByFirstRanks(call);
        int rootsTeam = teams.teamOfRank().get(call.root());
        List<Integer> owners =
                teams.count() <= 2 ? List.of(teams.leaders().get(rootsTeam)) : teams.leadersAfter(rootsTeam);
        Pieces inputs = Pieces.even(call.input(), owners.size(), call.unit());
        Pipeline pipeline = new Pipeline(
                steps, call, width(CostModel.of(call)), inputs.get(0).bytes());
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (int distance = 1; distance <= owners.size(); distance++) {
            int share = (teams.own() + distance) % owners.size();
            int owner = owners.get(share);
            Lane input = pipeline.lane(inputs.get(share));
            if (call.isRoot()) {
                Lane output = pipeline.lane(inputs.over(call.output()).get(share));
                team.reduceToOwner(owner, input, () -> output, output);
                if (owner != call.root()) {
                    pipeline.receive(1, output, owner);
                }
            } else if (owner == call.rank()) {
                Lane result = pipeline.scratch(input, 1);
                team.reduceToOwner(owner, input, result);
                pipeline.send(1, result, call.root());
            } else {
                team.reduceToOwner(owner, input, input);
            }
        }
        pipeline.run();
    }

    /**
     * Twice the lanes, so half a slab is under way: results wait at an owner's port behind all that it has sent ahead.
     */
    public static int width(CostModel call) {
        return 2 * Math.max(1, call.teams() - 1);
    }

    public static double cost(CostModel call) {
        return StreamedBcast.spreadCost(call);
    }
}
