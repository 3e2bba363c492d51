package io.troupe.collectives.internal.call;

import io.troupe.collectives.internal.schedule.Collective;

/** What a user called, which is what ranks must agree on; several kinds may run the same collective. */
public enum Kind {
    BARRIER("barrier", Collective.BARRIER),
    BCAST("bcast", Collective.BCAST),
    GATHER("gather", Collective.GATHER),
    GATHERV("gatherv", Collective.GATHERV),
    SCATTER("scatter", Collective.SCATTER),
    SCATTERV("scatterv", Collective.SCATTERV),
    ALLGATHER("allgather", Collective.ALLGATHER),
    ALLGATHERV("allgatherv", Collective.ALLGATHERV),
    ALLTOALL("alltoall", Collective.ALLTOALL),
    ALLTOALLV("alltoallv", Collective.ALLTOALLV),
    REDUCE("reduce", Collective.REDUCE),
    ALLREDUCE("allreduce", Collective.ALLREDUCE),
    REDUCE_SCATTER("reduceScatter", Collective.REDUCE_SCATTER),
    REDUCE_SCATTER_BLOCK("reduceScatterBlock", Collective.REDUCE_SCATTER),
    SCAN("scan", Collective.SCAN),
    EXSCAN("exscan", Collective.EXSCAN),
    NEIGHBOR_ALLGATHER("neighborAllgather", Collective.NEIGHBOR_ALLGATHER),
    NEIGHBOR_ALLTOALL("neighborAlltoall", Collective.NEIGHBOR_ALLTOALL),
    ALLGATHER_ARRAYS("allgatherv", Collective.ALLGATHER),
    BCAST_OBJECT("objects().bcast", Collective.BCAST),
    GATHER_OBJECTS("objects().gather", Collective.GATHER),
    SCATTER_OBJECTS("objects().scatter", Collective.SCATTER),
    ALLGATHER_OBJECTS("objects().allgather", Collective.ALLGATHER),
    ALLTOALL_OBJECTS("objects().alltoall", Collective.ALLTOALL),
    REDUCE_OBJECTS("objects().reduce", Collective.REDUCE),
    ALLREDUCE_OBJECTS("objects().allreduce", Collective.ALLREDUCE),
    SUM("sum", Collective.ALLREDUCE),
    FENCE("fence", Collective.BARRIER),
    FREE_WINDOW("free", Collective.BARRIER),
    DUP("dup", Collective.BARRIER),
    SPLIT("split", Collective.ALLGATHER),
    SPLIT_BY_HOST("splitByHost", Collective.BARRIER),
    CREATE("create", Collective.ALLGATHER),
    CARTESIAN("cartesian", Collective.BARRIER),
    SUBGRID("subgrid", Collective.BARRIER),
    GRAPH("graph", Collective.BARRIER),
    WINDOW("window", Collective.ALLGATHER),
    /** Stands in for a call that a rank could not make. */
    REFUSAL("a refused call", Collective.BARRIER);

    private final String label;
    private final Collective collective;

    Kind(String label, Collective collective) {
        this.label = label;
        this.collective = collective;
    }

    public Collective collective() {
        return collective;
    }

    boolean isRooted() {
        return switch (collective) {
            case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }

    /** Whether only the two ends of each message need agree on its size and element type. */
    public boolean isPairwise() {
        return switch (collective) {
            case GATHERV, SCATTERV, ALLTOALLV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> true;
            default -> false;
        };
    }

    /** Whether each rank's result depends on every other rank. */
    public boolean synchronizes() {
        return switch (collective) {
            case BARRIER, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLREDUCE, REDUCE_SCATTER -> true;
            default -> false;
        };
    }

    boolean movesObjects() {
        return compareTo(BCAST_OBJECT) >= 0 && compareTo(ALLREDUCE_OBJECTS) <= 0;
    }

    /** Whether it makes a communicator or a window. */
    public boolean creates() {
        return compareTo(DUP) >= 0 && this != REFUSAL;
    }

    @Override
    public String toString() {
        return label;
    }
}
