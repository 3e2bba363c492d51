package mpi;

/** A graph that every rank knows the whole of. */
record GraphEdges(GraphParms graph) implements Edges {}
