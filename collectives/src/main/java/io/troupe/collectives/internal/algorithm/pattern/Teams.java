package io.troupe.collectives.internal.algorithm.pattern;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A call's ranks in teams, as one rank sees them. A team is all the ranks of a host, wherever they stand. For an op
 * that does not commute it is a run of consecutive ranks on one host, so that order is kept.
 *
 * @param local this rank's team, in rank order
 * @param leaders one rank for each team, in the order of the teams' first ranks: the root for its own, else the first
 * @param teamOfRank for each rank, its team's place among the leaders
 * @param own the place of this rank's team
 */
public record Teams(List<Integer> local, List<Integer> leaders, List<Integer> teamOfRank, int own) {
    /** The consecutive ranks of one team from {@code first} up to, but without, {@code end}. */
    public record Run(int team, int first, int end) {}

    public static Teams of(Call call) {
        return of(call, call.place().hosts(), call.root());
    }

    /** The same, but a root leads only if it is its team's first rank. */
    public static Teams ledByFirstRanks(Call call) {
        return of(call, call.place().hosts(), 0);
    }

    /** The same, but if that leaves every rank alone, then teams of {@link #groupSize} consecutive ranks. */
    public static Teams orGroups(Call call) {
        Teams byHost = of(call);
        if (byHost.count() < call.size()) {
            return byHost;
        }
        int each = groupSize(call.size());
        return of(
                call,
                IntStream.range(0, call.size()).mapToObj(rank -> rank / each).toList(),
                call.root());
    }

    /** As many ranks in a group as there are groups, which makes the fewest messages for the busiest rank. */
    public static int groupSize(int ranks) {
        return (int) Math.ceil(Math.sqrt(ranks));
    }

    private static Teams of(Call call, List<Integer> homes, int root) {
        Map<Integer, Integer> latestTeamOfHome = new HashMap<>();
        List<Integer> teamOf = new ArrayList<>();
        List<Integer> leaders = new ArrayList<>();
        for (int rank = 0; rank < homes.size(); rank++) {
            Integer team = latestTeamOfHome.get(homes.get(rank));
            if (team == null || (call.keepsRankOrder() && !team.equals(teamOf.get(rank - 1)))) {
                team = leaders.size();
                leaders.add(rank);
                latestTeamOfHome.put(homes.get(rank), team);
            }
            teamOf.add(team);
        }
        leaders.set(teamOf.get(root), root);
        int own = teamOf.get(call.rank());
        List<Integer> local = IntStream.range(0, teamOf.size())
                .filter(rank -> teamOf.get(rank) == own)
                .boxed()
                .toList();
        return new Teams(local, leaders, teamOf, own);
    }

    public int count() {
        return leaders.size();
    }

    /** The leader of this rank's team. */
    public int leader() {
        return leaders.get(own);
    }

    /** The leaders but one, from the one after it round to the one before. So no two leaders start with the same. */
    public List<Integer> leadersAfter(int team) {
        return IntStream.range(1, count())
                .mapToObj(distance -> leaders.get((team + distance) % count()))
                .toList();
    }

    /** All teams' runs, in rank order. */
    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        int first = 0;
        for (int end = 1; end <= teamOfRank.size(); end++) {
            if (end == teamOfRank.size() || !teamOfRank.get(end).equals(teamOfRank.get(first))) {
                runs.add(new Run(teamOfRank.get(first), first, end));
                first = end;
            }
        }
        return runs;
    }
}
