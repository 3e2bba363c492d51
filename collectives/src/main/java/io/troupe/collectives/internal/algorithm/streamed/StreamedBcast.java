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
        int origin = teams.teamOfRank().get(call.root());
        int count = Math.max(1, teams.count() - 1);
        long tail = tailBytes(CostModel.of(call));
        long head = call.output().bytes() - tail;

        Pieces shares = Pieces.even(call.output().slice(0, head), count, call.unit());
        Pipeline pipeline = new Pipeline(steps, call, count, shares.get(0).bytes());
        TeamChain team = new TeamChain(pipeline, teams, call.rank());
        for (int share = 0; share < count; share++) {
            team.spread(origin, share, pipeline.lane(shares.get(share)));
        }
        pipeline.run();

        if (tail > 0) {
            Pipeline direct = new Pipeline(steps, call, count, tail);
            new TeamChain(direct, teams, call.rank())
                    .sendToAll(origin, direct.lane(call.output().slice(head, tail)));
            direct.run();
        }
    }

    /** While the last pieces make their second trip the root's port would idle, so it sends the vector's end to all by itself. */
    private static long tailBytes(CostModel call) {
        int others = call.teams() - 1;
        // In a longer call a trip counts for little, and the next call could use the port.
        if (others < 2 || call.bytes() > 2 * call.slab()) {
            return 0;
        }
        return Math.min(CostModel.bytesInTrip() / others, call.bytes() / 2) / call.unit() * call.unit();
    }

    public static double cost(CostModel call) {
        return spreadCost(call) - call.trips((double) tailBytes(call) / CostModel.bytesInTrip());
    }

    /** The time if all of the vector makes both trips. */
    static double spreadCost(CostModel call) {
        int owners = call.teams() - 1;
        double chunks = Pipeline.chunks(call, owners, (double) call.bytes() / owners);
        return Pipeline.cost(call, Math.min(2, owners), 1, chunks, owners, (double) call.bytes())
                + TeamChain.cost(call, owners, call.bytes() / chunks);
    }
}
