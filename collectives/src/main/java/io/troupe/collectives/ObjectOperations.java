package io.troupe.collectives;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Messages;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.PhasedCollective;
import io.troupe.collectives.internal.exchange.ObjectExchange;
import io.troupe.collectives.internal.exchange.ObjectReceive;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.datatypes.Data;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.rank.ChannelOperation;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on Java objects; see {@link Communicator#objects()}. They block, and they serialize and merge on
 * the calling thread. What a rank receives is a copy that it owns. Null travels like any value.
 *
 * <p>Strings, boxes, arrays and the JDK's collections travel unasked. Any other class must be {@linkplain #allow allowed}
 * on both the sender and the receiver. Shared references and cycles arrive as they were.
 *
 * <p>An object that cannot be sent is an {@link IllegalArgumentException} on its sender, and one that cannot be received
 * is a {@link TroupeException} on its receiver. If an object in a collective cannot be sent, or its class is not allowed,
 * the same call fails on every other rank with {@code PEER_FAILED}. If it fails to decode for another reason, or a merge
 * throws, the other ranks' call may have returned. Either way the communicator stays usable.
 */
public final class ObjectOperations {
    private final CommunicatorHandle handle;
    private final ObjectCodec codec;

    ObjectOperations(CommunicatorHandle handle, ObjectCodec codec) {
        this.handle = handle;
        this.codec = codec;
    }

    /** The same calls, returning stages. A rank may use either form, whichever its peers use. */
    public AsyncObjectOperations async() {
        return new AsyncObjectOperations(this, handle);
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
        handle.run(sending(value, destination, tag));
    }

    /**
     * Receives the oldest object that fits a source and tag, which may be wildcards. From {@link Communicator#NO_RANK} it
     * is null. A message that is refused is used up all the same.
     */
    @SuppressWarnings("TypeParameterUnusedInFormals") // Only the program knows what was sent.
    public <T extends @Nullable Object> T receive(int source, int tag) {
        return receiving(source, tag).result(handle::run);
    }

    /** Receives the object in a message from {@link Communicator#claim}, whose status gives the source and tag. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends @Nullable Object> T receive(Message message) {
        return receiving(message).result(message.communicator::run);
    }

    /** Returns the root's {@code value} on every rank. The root gets its own object back, and other ranks' is ignored. */
    public <T extends @Nullable Object> T bcast(@Nullable T value, int root) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.BCAST_OBJECT, root).bcast(value));
    }

    /** Returns all ranks' values in rank order on the root, and an empty list elsewhere. */
    public <T extends @Nullable Object> List<T> gather(T value, int root) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.GATHER_OBJECTS, root).gather(value));
    }

    /** Returns all ranks' values in rank order. */
    public <T extends @Nullable Object> List<T> allgather(T value) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.ALLGATHER_OBJECTS, 0).allgather(value));
    }

    /** Returns the root's value i on rank i. The root passes one for each rank, and other ranks' list is ignored. */
    public <T extends @Nullable Object> T scatter(@Nullable List<? extends T> values, int root) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.SCATTER_OBJECTS, root).scatter(values));
    }

    /** Sends value i to rank i, and returns what each rank sent here, in rank order. */
    public <T extends @Nullable Object> List<T> alltoall(List<? extends T> values) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.ALLTOALL_OBJECTS, 0).alltoall(values));
    }

    /**
     * Returns the merger of all ranks' values on the root, and null elsewhere. {@code merge} must be associative, and may
     * run on any rank. It sees lower ranks on the left, so it need not be commutative. Its operands are copies, which it
     * may change or return. What it returns must be able to travel, and it must make no collective call on this
     * communicator.
     *
     * @throws TroupeException with {@code OP_FAILED} on a rank where {@code merge} throws
     */
    public <T extends @Nullable Object> @Nullable T reduce(T value, BinaryOperator<T> merge, int root) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.REDUCE_OBJECTS, root).reduce(value, merge));
    }

    /**
     * As {@link #reduce}, with the result on every rank. Each rank merges small values itself, so the result of {@code
     * merge} must depend only on its operands.
     */
    public <T extends @Nullable Object> T allreduce(T value, BinaryOperator<T> merge) {
        return PhasedCollective.call(
                handle, () -> exchange(Kind.ALLREDUCE_OBJECTS, 0).reduce(value, merge));
    }

    ObjectExchange exchange(Kind kind, int root) {
        return new ObjectExchange(handle, codec, kind, root);
    }

    ChannelOperation sending(@Nullable Object value, int destination, int tag) {
        byte[] bytes;
        try {
            bytes = codec.encode(value);
        } catch (RuntimeException | Error e) {
            handle.begin(sendOf(codec.apology(String.valueOf(e.getMessage())), destination, tag));
            throw e;
        }
        return sendOf(bytes, destination, tag);
    }

    private ChannelOperation sendOf(byte[] bytes, int destination, int tag) {
        return Messages.send(handle.channel(), Data.of(bytes), destination, tag, false)
                .get();
    }

    ObjectReceive receiving(int source, int tag) {
        return new ObjectReceive(handle.channel(), codec, source, tag, null);
    }

    ObjectReceive receiving(Message message) {
        Status status = message.status();
        return new ObjectReceive(message.communicator.channel(), codec, status.source(), status.tag(), message.take());
    }
}
