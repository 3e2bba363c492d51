package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Teams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A team's ranks in a line that starts at its leader. Pieces pass along it, so each rank does an equal share of the
 * work.
 */
final class TeamChain {
    private final Pipeline pipeline;
    private final Teams teams;
    private final List<Integer> line;
    private final int position;

    TeamChain(Pipeline pipeline, Teams teams, int rank) {
        this.pipeline = pipeline;
        this.teams = teams;
        this.line = Stream.concat(Stream.of(teams.leader()), teams.local().stream())
                .distinct()
                .toList();
        this.position = line.indexOf(rank);
    }

    /** How long a chunk takes from one end of the longest line to the other. */
    static double cost(CostModel call, double messages, double chunkBytes) {
        CostModel team = call.withinTeam(call.collective(), call.bytes());
        return (team.ranks() - 1) * (team.trips(1) + team.exchange(messages, chunkBytes));
    }

    boolean leads() {
        return position == 0;
    }

    /**
     * Reduces a lane over the team, so that the leader has it by {@code hop}, and returns where. A rank that has to
     * combine anything does so in {@code room}, which must hold a piece for two hops.
     */
    Lane reduceToLeader(int hop, Lane input, Supplier<Lane> room) {
        Lane partial = input;
        if (position < line.size() - 1) {
            partial = room.get();
            pipeline.receiveReduce(hop - position - 1, input, partial, line.get(position + 1));
        }
        if (position > 0) {
            pipeline.send(hop - position, partial, line.get(position - 1));
        }
        return partial;
    }

    /**
     * Reduces a lane over all ranks: to each leader by hop 0, and in the teams' order to the one that owns it, which
     * has it in {@code result} at hop 1.
     */
    void reduceToOwner(int owner, Lane input, Supplier<Lane> room, Lane result) {
        Lane partial = reduceToLeader(0, input, room);
        if (leads() && owner != teams.leader()) {
            pipeline.send(0, partial, owner);
        } else if (leads()) {
            List<Lane> operands = new ArrayList<>();
            for (int leader : teams.leaders()) {
                Lane operand = leader == owner ? partial : pipeline.scratch(partial, 1);
                if (leader != owner) {
                    pipeline.receive(0, operand, leader);
                }
                operands.add(operand);
            }
            pipeline.fold(1, operands, teams.own(), result);
        }
    }

    /** The same, for a rank that combines in scratch space. Only the owner uses {@code result}. */
    void reduceToOwner(int owner, Lane input, Lane result) {
        reduceToOwner(owner, input, () -> pipeline.scratch(input, 2), result);
    }

    /**
     * Takes a lane that a team's leader has by hop 0 to all ranks. It leaves that leader once, for the one that {@code
     * share} picks, which sends it to the rest.
     */
    void spread(int origin, int share, Lane data) {
        int source = teams.leaders().get(origin);
        int relayTeam = (origin + 1 + share) % teams.count();
        int relay = teams.leaders().get(relayTeam);
        if (leads() && relay != source) {
            if (teams.own() == origin) {
                pipeline.send(0, data, relay);
            } else if (teams.own() == relayTeam) {
                pipeline.receive(0, data, source);
                teams.leadersAfter(relayTeam).stream()
                        .filter(leader -> leader != source)
                        .forEach(leader -> pipeline.send(1, data, leader));
            } else {
                pipeline.receive(1, data, relay);
            }
        }
        bcastFromLeader(teams.count() > 2 ? 2 : 1, data);
    }

    /** As {@link #spread}, but that leader sends it to each of the others. */
    void sendToAll(int origin, Lane data) {
        if (leads() && origin == teams.own()) {
            teams.leadersAfter(origin).forEach(leader -> pipeline.send(0, data, leader));
        } else if (leads()) {
            pipeline.receive(0, data, teams.leaders().get(origin));
        }
        bcastFromLeader(1, data);
    }

    /** Passes on what the leader has by {@code hop}. */
    void bcastFromLeader(int hop, Lane data) {
        if (position > 0) {
            pipeline.receive(hop + position - 1, data, line.get(position - 1));
        }
        if (position < line.size() - 1) {
            pipeline.send(hop + position, data, line.get(position + 1));
        }
    }
}
