package io.troupe.collectives;

import java.util.List;

/**
 * One rank's edges in a distributed graph. A rank may be listed more than once, and may be its own neighbour.
 *
 * @param sources the ranks that it receives from, in the order of their blocks
 * @param destinations the ranks that it sends to, likewise
 */
public record Graph(List<Integer> sources, List<Integer> destinations) implements Topology {
    /** Copies the lists. */
    public Graph {
        sources = List.copyOf(sources);
        destinations = List.copyOf(destinations);
    }
}
