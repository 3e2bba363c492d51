package io.troupe.samples.conformance;

import io.troupe.collectives.Grid;
import io.troupe.collectives.Operations;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import java.util.List;
import java.util.Optional;

/** The arguments that all ranks of a collective case share, and how they become a call in any form. */
final class CollectiveCall {
    private final Collective collective;
    private final int ranks;
    private final boolean inPlace;
    private final int root;
    private final Operation operation;
    private final long[] shares;
    private final Optional<Grid> grid;

    CollectiveCall(Field vector, int ranks) {
        this.collective = vector.get("call").choice(Collective.class);
        this.ranks = ranks;
        this.inPlace = vector.get("inPlace").flag();
        this.root = collective.hasRoot() ? vector.get("root").number(0, ranks - 1) : -1;
        this.operation = collective.hasOp() ? vector.get("op").choice(Operation.class) : Operation.NO_OP;
        this.shares = collective.hasShares()
                ? vector.get("shares").list(ranks).stream()
                        .mapToLong(Field::number)
                        .toArray()
                : new long[0];
        this.grid = collective.hasGrid() ? Optional.of(grid(vector)) : Optional.empty();
        if (inPlace && collective.hasGrid()) {
            throw vector.get("inPlace").isNot("false for " + collective);
        }
    }

    private static Grid grid(Field vector) {
        int[] lengths = vector.get("grid").lengths();
        List<Field> periodic = vector.get("periodic").list(lengths.length);
        boolean[] wraps = new boolean[lengths.length];
        for (int d = 0; d < wraps.length; d++) {
            wraps[d] = periodic.get(d).flag();
        }
        return Grid.of(lengths).periodic(wraps);
    }

    Collective collective() {
        return collective;
    }

    Operation operation() {
        return operation;
    }

    /** The grid that the call's communicator must be on, if any. */
    Optional<Grid> grid() {
        return grid;
    }

    boolean sends(int rank) {
        return collective.sends(rank == root, inPlace);
    }

    boolean receives(int rank) {
        return collective.receives(rank == root, inPlace);
    }

    /** What MPI defines of a rank's receive side after the call. */
    byte[] result(int rank, Operand receive) {
        return inPlace && collective.hasShares() ? receive.leading(shares[rank]) : receive.snapshot();
    }

    /** Makes the call. A side that this rank does not have is empty. */
    <R> R make(Operations<R> on, Optional<Operand> send, Optional<Operand> receive, Op op) {
        Argument from = new Argument(send);
        Argument to = new Argument(receive);
        if (!inPlace) {
            return apart(on, from, to, op);
        }
        return send.isPresent() ? inPlace(on, from, true, op) : inPlace(on, to, false, op);
    }

    private <R> R apart(Operations<R> on, Argument send, Argument receive, Op op) {
        int neighbors = 2 * grid.map(Grid::dimensions).orElse(0);
        return switch (collective) {
            case BCAST -> on.bcast(receive.one(), root);
            case GATHER -> on.gather(send.one(), receive.equal(ranks), root);
            case GATHERV -> on.gatherv(send.one(), receive.blocks(), root);
            case SCATTER -> on.scatter(send.equal(ranks), receive.one(), root);
            case SCATTERV -> on.scatterv(send.blocks(), receive.one(), root);
            case ALLGATHER -> on.allgather(send.one(), receive.equal(ranks));
            case ALLGATHERV -> on.allgatherv(send.one(), receive.blocks());
            case ALLTOALL -> on.alltoall(send.equal(ranks), receive.equal(ranks));
            case ALLTOALLV, ALLTOALLW -> on.alltoallv(send.blocks(), receive.blocks());
            case NEIGHBOR_ALLGATHER -> on.neighborAllgather(send.one(), receive.equal(neighbors));
            case NEIGHBOR_ALLTOALL -> on.neighborAlltoall(send.equal(neighbors), receive.equal(neighbors));
            case REDUCE -> on.reduce(send.one(), receive.one(), op, root);
            case ALLREDUCE -> on.allreduce(send.one(), receive.one(), op);
            case REDUCE_SCATTER -> on.reduceScatter(send.one(), receive.one(), shares, op);
            case REDUCE_SCATTER_BLOCK -> on.reduceScatterBlock(send.one(), receive.one(), op);
            case SCAN -> on.scan(send.one(), receive.one(), op);
            case EXSCAN -> on.exscan(send.one(), receive.one(), op);
        };
    }

    /** In place, each rank has one side. The root is who receives a gather or sends a scatter. */
    private <R> R inPlace(Operations<R> on, Argument only, boolean sends, Op op) {
        return switch (collective) {
            case BCAST -> on.bcast(only.one(), root);
            case GATHER -> on.gather(sends ? only.one() : only.equal(ranks), root);
            case GATHERV -> sends ? on.gatherv(only.one(), List.of(), root) : on.gatherv(only.blocks(), root);
            case SCATTER -> on.scatter(sends ? only.equal(ranks) : only.one(), root);
            case SCATTERV -> sends ? on.scatterv(only.blocks(), root) : on.scatterv(List.of(), only.one(), root);
            case ALLGATHER -> on.allgather(only.equal(ranks));
            case ALLGATHERV -> on.allgatherv(only.blocks());
            case ALLTOALL -> on.alltoall(only.equal(ranks));
            case ALLTOALLV, ALLTOALLW -> on.alltoallv(only.blocks());
            case REDUCE -> on.reduce(only.one(), op, root);
            case ALLREDUCE -> on.allreduce(only.one(), op);
            case REDUCE_SCATTER -> on.reduceScatter(only.one(), shares, op);
            case REDUCE_SCATTER_BLOCK -> on.reduceScatterBlock(only.one(), op);
            case SCAN -> on.scan(only.one(), op);
            case EXSCAN -> on.exscan(only.one(), op);
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL -> throw new IllegalStateException(this + " does not exist");
        };
    }

    private record Argument(Optional<Operand> operand) {
        Data one() {
            return equal(1);
        }

        Data equal(int blocks) {
            return operand.map(present -> present.data(blocks)).orElse(Data.EMPTY);
        }

        List<Data> blocks() {
            return operand.map(Operand::blocks).orElse(List.of());
        }
    }

    @Override
    public String toString() {
        return inPlace ? collective + " in place" : collective.toString();
    }
}
