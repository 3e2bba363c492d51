package io.troupe.collectives.internal.algorithm.pattern;

import java.util.Collections;
import java.util.List;

/**
 * How a call's ranks lie on hosts, in the few numbers that costs depend on. A run is consecutive ranks on one host.
 *
 * @param mostOnAHost the most ranks that share a host, and so its port
 * @param mostRunsOnAHost how often a chain of the ranks in order passes through one port
 */
public record Placement(int ranks, int hosts, int mostOnAHost, int runs, int mostRunsOnAHost) {
    static Placement of(List<Integer> hostOfRank) {
        int[] ranksOn = new int[Collections.max(hostOfRank) + 1];
        int[] runsOn = new int[ranksOn.length];
        int hosts = 0;
        int mostRanks = 0;
        int runs = 0;
        int mostRuns = 0;
        int previous = -1;
        for (int host : hostOfRank) {
            hosts += ranksOn[host] == 0 ? 1 : 0;
            mostRanks = Math.max(mostRanks, ++ranksOn[host]);
            if (host != previous) {
                runs++;
                mostRuns = Math.max(mostRuns, ++runsOn[host]);
            }
            previous = host;
        }
        return new Placement(hostOfRank.size(), hosts, mostRanks, runs, mostRuns);
    }

    /** Ranks that are dealt to at most so many hosts in turn. */
    static Placement dealt(int ranks, int hosts) {
        int sharing = (ranks + hosts - 1) / hosts;
        return new Placement(ranks, Math.min(ranks, hosts), sharing, hosts == 1 ? 1 : ranks, hosts == 1 ? 1 : sharing);
    }
}
