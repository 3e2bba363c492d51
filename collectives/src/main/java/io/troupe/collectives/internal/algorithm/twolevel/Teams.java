package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.schedule.Collective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A call's ranks in teams that share a host, as one rank sees them. A team is all the ranks of a host, wherever they
 * stand. For an op that does not commute it is a run of consecutive ranks on one host, so that order is kept.
 *
 * @param local this rank's team, in rank order
 * @param leaders one rank for each team, in the order of the teams' first ranks: the root for its own, else the first
 * @param leader the leader of this rank's team
 */
public record Teams(List<Integer> local, List<Integer> leaders, int leader) {
    public static Teams of(Call call) {
        Collective collective = call.shape().collective();
        boolean reduces = collective == Collective.REDUCE || collective == Collective.ALLREDUCE;
        boolean inRuns = reduces && !call.shape().commutative();
        List<Integer> hosts = call.place().hosts();
        Map<Integer, Integer> latestTeamOfHost = new HashMap<>();
        int[] teamOf = new int[hosts.size()];
        List<Integer> leaders = new ArrayList<>();
        for (int rank = 0; rank < hosts.size(); rank++) {
            Integer team = latestTeamOfHost.get(hosts.get(rank));
            if (team == null || (inRuns && team != teamOf[rank - 1])) {
                team = leaders.size();
                leaders.add(rank);
                latestTeamOfHost.put(hosts.get(rank), team);
            }
            teamOf[rank] = team;
        }
        leaders.set(teamOf[call.root()], call.root());
        int own = teamOf[call.rank()];
        List<Integer> local = IntStream.range(0, teamOf.length)
                .filter(rank -> teamOf[rank] == own)
                .boxed()
                .toList();
        return new Teams(local, leaders, leaders.get(own));
    }

    /** Whether there are two levels to speak of: several teams, not all of one rank. The same on every rank. */
    public static boolean nested(Call call) {
        int teams = of(call).leaders().size();
        return 1 < teams && teams < call.size();
    }
}
