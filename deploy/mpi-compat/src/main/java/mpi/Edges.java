package mpi;

/** What MPI keeps of a graph topology beyond this rank's neighbours. */
sealed interface Edges permits GraphEdges, DistributedEdges {}
