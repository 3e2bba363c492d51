package mpi;

/** What MPI keeps of a graph topology beyond this rank's neighbours. */
sealed interface Edges {
    record Whole(GraphParms graph) implements Edges {}

    record Distributed(DistGraphNeighbors neighbors) implements Edges {}
}
