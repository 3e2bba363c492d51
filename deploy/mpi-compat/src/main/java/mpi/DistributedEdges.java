package mpi;

/** This rank's part of a distributed graph, with its weights. */
record DistributedEdges(DistGraphNeighbors neighbors) implements Edges {}
