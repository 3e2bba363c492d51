package io.troupe.samples.conformance;

import io.troupe.samples.conformance.Side.Form;
import java.util.Locale;

/** The collectives, by the names that the vectors give them, and which arguments each takes. */
enum Collective {
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLTOALL,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    EXSCAN;

    boolean hasRoot() {
        return switch (this) {
            case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }

    boolean hasOp() {
        return switch (this) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN -> true;
            default -> false;
        };
    }

    boolean hasShares() {
        return this == REDUCE_SCATTER || this == REDUCE_SCATTER_BLOCK;
    }

    boolean hasGrid() {
        return this == NEIGHBOR_ALLGATHER || this == NEIGHBOR_ALLTOALL;
    }

    boolean sends(boolean isRoot, boolean inPlace) {
        return switch (this) {
            case BCAST -> false;
            case SCATTER, SCATTERV -> isRoot;
            case GATHER, GATHERV, REDUCE -> !(isRoot && inPlace);
            default -> !inPlace;
        };
    }

    boolean receives(boolean isRoot, boolean inPlace) {
        return switch (this) {
            case GATHER, GATHERV, REDUCE -> isRoot;
            case SCATTER, SCATTERV -> !(isRoot && inPlace);
            default -> true;
        };
    }

    Form sendForm() {
        return switch (this) {
            case SCATTERV, ALLTOALLV -> Form.V;
            case ALLTOALLW -> Form.W;
            default -> Form.PLAIN;
        };
    }

    Form receiveForm() {
        return switch (this) {
            case GATHERV, ALLGATHERV, ALLTOALLV -> Form.V;
            case ALLTOALLW -> Form.W;
            default -> Form.PLAIN;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
