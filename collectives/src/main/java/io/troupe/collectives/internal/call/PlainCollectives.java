package io.troupe.collectives.internal.call;

import static java.util.Objects.requireNonNull;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import org.jspecify.annotations.Nullable;

/** Checks a collective whose two sides are each one {@link Data}, one whole primitive array, or {@link #IN_PLACE}. */
public final class PlainCollectives {
    /** For the side that an in-place form lacks. */
    public static final Object IN_PLACE = new Object();

    private PlainCollectives() {}

    public static Arguments check(
            Movements movements,
            Reductions reductions,
            Kind kind,
            Object send,
            Object receive,
            @Nullable Op op,
            int root) {
        // A side that this rank ignores may be null, as in MPI.
        boolean isRoot = movements.rank() == root;
        if (kind == Kind.SCATTER) {
            Data all = isRoot || receive == IN_PLACE ? data(send, "send") : Data.EMPTY;
            return movements.scatter(all, receive == IN_PLACE ? null : data(receive, "receive"), root);
        }

        boolean ignoresReceive = send != IN_PLACE
                && (kind == Kind.EXSCAN
                        ? movements.rank() == 0
                        : !isRoot && (kind == Kind.GATHER || kind == Kind.REDUCE));
        Data from = send == IN_PLACE ? null : data(send, "send");
        Data into = ignoresReceive ? Data.EMPTY : data(receive, "receive");
        return switch (kind) {
            case BARRIER -> Movements.barrier();
            case BCAST -> movements.bcast(into, root);
            case GATHER -> movements.gather(from, into, root);
            case ALLGATHER -> movements.allgather(kind, from, into);
            case ALLTOALL -> movements.alltoall(from, into);
            case NEIGHBOR_ALLGATHER -> movements.neighborAllgather(requireNonNull(from), into);
            case NEIGHBOR_ALLTOALL -> movements.neighborAlltoall(requireNonNull(from), into);
            case REDUCE -> reductions.reduce(from, into, requireNonNull(op, "op"), root);
            case REDUCE_SCATTER_BLOCK -> reductions.reduceScatterBlock(from, into, requireNonNull(op, "op"));
            case ALLREDUCE, SCAN, EXSCAN -> reductions.everywhere(kind, from, into, requireNonNull(op, "op"));
            default -> throw new AssertionError(kind);
        };
    }

    private static Data data(Object memory, String side) {
        if (memory instanceof double[] array) return Data.of(array);
        if (memory instanceof float[] array) return Data.of(array);
        if (memory instanceof long[] array) return Data.of(array);
        if (memory instanceof int[] array) return Data.of(array);
        if (memory instanceof short[] array) return Data.of(array);
        if (memory instanceof char[] array) return Data.of(array);
        if (memory instanceof byte[] array) return Data.of(array);
        if (memory instanceof boolean[] array) return Data.of(array);
        return (Data) requireNonNull(memory, side);
    }
}
