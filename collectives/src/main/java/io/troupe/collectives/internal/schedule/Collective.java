package io.troupe.collectives.internal.schedule;

/** The collective operations. A comment says what a rank's spaces hold, where MPI's name does not. */
public enum Collective {
    BARRIER,
    /** OUTPUT alone, on every rank. */
    BCAST,
    /** In place, at the root only, its own block is already in OUTPUT. */
    GATHER,
    GATHERV,
    /** The root's blocks are in INPUT, in place too; in place, at the root only, means that it keeps no copy. */
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    /** Also MPI's alltoallw: the two are the same in packed bytes. */
    ALLTOALLV,
    /** Only the root has an OUTPUT. */
    REDUCE,
    ALLREDUCE,
    /** In place, OUTPUT holds the whole vector and the rank's share ends up at its start. */
    REDUCE_SCATTER,
    SCAN,
    /** Rank 0's OUTPUT is left alone. */
    EXSCAN,
    /** INPUT is one block, sent to every destination. */
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLTOALL
}
