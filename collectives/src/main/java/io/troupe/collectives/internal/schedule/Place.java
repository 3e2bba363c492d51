package io.troupe.collectives.internal.schedule;

import java.util.List;

/**
 * Where a rank stands in its communicator, which is the same for all its calls.
 *
 * @param hosts for each rank, a small number, from 0, that it shares with the ranks on its host
 * @param sharesMemory whether ranks on one host talk through shared memory, as far as the settings say
 * @param sources the neighbours whose blocks arrive, in slot order; negative where a slot has none
 * @param destinations the neighbours that are sent to, likewise
 * @param cartesian whether block 2d+s belongs in the neighbour's slot 2d+1-s, even when both neighbours are one rank
 */
public record Place(
        int rank,
        List<Integer> hosts,
        boolean sharesMemory,
        List<Integer> sources,
        List<Integer> destinations,
        boolean cartesian) {
    public int size() {
        return hosts.size();
    }
}
