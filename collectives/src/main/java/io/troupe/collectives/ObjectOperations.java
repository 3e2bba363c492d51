package io.troupe.collectives;

import static java.util.Objects.requireNonNull;

import io.troupe.collectives.ObjectExchange.Kind;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.collectives.internal.objects.Origin;
import io.troupe.datatypes.Data;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on Java objects; see {@link Communicator#objects()}. They block, and they serialize and merge on
 * the calling thread. What a rank receives is a copy that it owns. Null travels like any value.
 *
 * <p>Strings, boxes, arrays and the JDK's collections travel unasked. Any other class must be {@linkplain #allow allowed}
 * on both the sender and the receiver. An object that is reachable twice arrives as two; a cycle is refused.
 *
 * <p>An object that cannot be sent is an {@link IllegalArgumentException} on its sender, and one that cannot be received
 * is a {@link TroupeException} on its receiver. When either happens in a collective, or a merge throws, the same call
 * fails on every other rank with {@code PEER_FAILED}, and the communicator stays usable.
 */
public final class ObjectOperations {
    private final Communicator ranks;
    private final ObjectCodec codec;

    ObjectOperations(Communicator ranks, ObjectCodec codec) {
        this.ranks = ranks;
        this.codec = codec;
    }

    /**
     * Lets this rank send and receive these classes, records and enums, and arrays of them, on every communicator of its
     * world. A sealed type brings the types that it permits; the types of fields need allowing too. The call is local, and
     * ranks may allow classes in any order.
     *
     * @return this
     */
    public ObjectOperations allow(Class<?>... types) {
        List.of(types).forEach(codec::allow);
        return this;
    }

    /**
     * Sends an object as {@link Operations#send} sends bytes, among the same tags. If it cannot be sent, the receive that
     * would have got it fails too.
     */
    public void send(@Nullable Object value, int destination, int tag) {
        byte[] bytes;
        try {
            bytes = codec.encode(value);
        } catch (RuntimeException | Error e) {
            ranks.async().send(Data.of(codec.apology(String.valueOf(e.getMessage()))), destination, tag);
            throw e;
        }
        ranks.send(Data.of(bytes), destination, tag);
    }

    /**
     * Receives the oldest object that fits a source and tag, which may be wildcards. From {@link Communicator#NO_RANK} it
     * is null. A message that is refused is used up all the same.
     */
    @SuppressWarnings("TypeParameterUnusedInFormals") // Only the program knows what was sent.
    public <T extends @Nullable Object> T receive(int source, int tag) {
        return receive(ranks.claim(source, tag));
    }

    /** Receives the object in a message from {@link Communicator#claim}, whose status gives the source and tag. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends @Nullable Object> T receive(Message message) {
        Status status = message.status();
        Origin origin = new Origin("receive", ranks, status.source());
        byte[] bytes;
        try {
            bytes = codec.allocate(status.bytes(), origin);
        } catch (TroupeException | OutOfMemoryError e) {
            // This receive fails as truncated, which lets the sender go.
            message.receiveAsync(Data.EMPTY);
            throw e;
        }
        message.receive(Data.of(bytes));
        return cast(status.source() == Communicator.NO_RANK ? null : codec.decode(bytes, origin));
    }

    /** Returns the root's {@code value} on every rank. The root gets its own object back, and other ranks' is ignored. */
    public <T extends @Nullable Object> T bcast(@Nullable T value, int root) {
        ObjectExchange exchange = exchange(Kind.BCAST, root);
        exchange.fromRoot(() -> value);
        return exchange.together(() -> cast(exchange.isRoot() ? value : exchange.take(root)));
    }

    /** Returns all ranks' values in rank order on the root, and an empty list elsewhere. */
    public <T extends @Nullable Object> List<T> gather(T value, int root) {
        ObjectExchange exchange = exchange(Kind.GATHER, root);
        exchange.toRoot(value, () -> {});
        return takeFirst(exchange.isRoot() ? ranks.size() : 0, exchange);
    }

    /** Returns all ranks' values in rank order. */
    public <T extends @Nullable Object> List<T> allgather(T value) {
        ObjectExchange exchange = exchange(Kind.ALLGATHER, 0);
        exchange.toAll(value);
        return takeFirst(ranks.size(), exchange);
    }

    /** Returns the root's value i on rank i. The root passes one for each rank, and other ranks' list is ignored. */
    public <T extends @Nullable Object> T scatter(@Nullable List<? extends T> values, int root) {
        ObjectExchange exchange = exchange(Kind.SCATTER, root);
        exchange.dealFromRoot(values);
        return exchange.together(() -> cast(exchange.take(root)));
    }

    /** Sends value i to rank i, and returns what each rank sent here, in rank order. */
    public <T extends @Nullable Object> List<T> alltoall(List<? extends T> values) {
        ObjectExchange exchange = exchange(Kind.ALLTOALL, 0);
        exchange.dealFromAll(values);
        return takeFirst(ranks.size(), exchange);
    }

    /**
     * Returns {@code merge(merge(v0, v1), v2)...} of all ranks' values on the root, and null elsewhere. The root merges
     * copies, from left to right, so {@code merge} need be neither commutative nor associative, and may change or return
     * its operands. It must make no collective call on this communicator.
     *
     * @throws TroupeException with {@code OP_FAILED} on the root if {@code merge} throws
     */
    public <T extends @Nullable Object> @Nullable T reduce(T value, BinaryOperator<T> merge, int root) {
        ObjectExchange exchange = exchange(Kind.REDUCE, root);
        exchange.toRoot(value, () -> requireNonNull(merge, "merge"));
        return exchange.together(() -> cast(exchange.isRoot() ? fold(exchange, merge) : null));
    }

    /** As {@link #reduce} with rank 0 as the root, whose result every rank returns. */
    public <T extends @Nullable Object> T allreduce(T value, BinaryOperator<T> merge) {
        ObjectExchange exchange = exchange(Kind.ALLREDUCE, 0);
        exchange.toRoot(value, () -> requireNonNull(merge, "merge"));
        Object merged = exchange.fromRoot(() -> fold(exchange, merge));
        return exchange.together(() -> cast(exchange.isRoot() ? merged : exchange.take(0)));
    }

    private <T extends @Nullable Object> T fold(ObjectExchange exchange, BinaryOperator<T> merge) {
        T merged = cast(exchange.take(0));
        for (int from = 1; from < ranks.size(); from++) {
            T next = cast(exchange.take(from));
            try {
                merged = merge.apply(merged, next);
            } catch (Throwable thrown) {
                throw new TroupeException(
                        Reason.OP_FAILED,
                        -1,
                        "merging rank " + from + "'s object on " + ranks + " threw " + thrown,
                        thrown);
            }
        }
        return merged;
    }

    private static <T extends @Nullable Object> List<T> takeFirst(int count, ObjectExchange exchange) {
        return exchange.together(() -> {
            List<T> values = new ArrayList<>(count);
            for (int from = 0; from < count; from++) {
                values.add(cast(exchange.take(from)));
            }
            return values;
        });
    }

    private ObjectExchange exchange(Kind kind, int root) {
        return new ObjectExchange(ranks, codec, kind, root);
    }

    /** What arrives has the type, and the nullness, that the program gave its peers' calls. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    private static <T extends @Nullable Object> T cast(@Nullable Object value) {
        return (T) value;
    }
}
