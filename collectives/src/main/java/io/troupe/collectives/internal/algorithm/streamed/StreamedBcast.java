package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Broadcast at the speed of the hosts' ports. The root deals a share of the vector to each other leader, which sends
 * its pieces on to the rest. Every leader passes all pieces through its team. Two trips between hosts, which overlap
 * from chunk to chunk, and at most n through each port. No scratch space.
 */
public final class StreamedBcast {
    private StreamedBcast() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Teams teams = Teams.of(call);
        int count = Math.max(1, teams.count() - 1);
        Pieces shares = Pieces.even(call.output(), count, call.unit());
        Pipeline pipeline = new Pipeline(steps, call, count, shares.get(0).bytes());
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (int share = 0; share < count; share++) {
            team.spread(teams.teamOfRank().get(call.root()), share, pipeline.lane(shares.get(share)));
        }
        pipeline.run();
    }

    public static double cost(CostModel call) {
        int owners = call.teams() - 1;
        double chunks = Pipeline.chunks(call, owners, (double) call.bytes() / owners);
        return Pipeline.cost(call, Math.min(2, owners), 1, chunks, owners, (double) call.bytes())
                + TeamChain.cost(call, owners, call.bytes() / chunks);
    }
}
