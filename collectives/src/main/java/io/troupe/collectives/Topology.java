package io.troupe.collectives;

/** Who a rank's neighbours are, for the neighbour collectives. */
public sealed interface Topology permits Grid, Graph {}
