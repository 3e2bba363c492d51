package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.schedule.Place;
import java.util.List;

/** A topology, as one rank's neighbour collectives see it; {@link Place} explains the parts. */
public record Neighbours(List<Integer> sources, List<Integer> destinations, boolean cartesian) {}
