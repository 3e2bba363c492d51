package io.troupe.collectives;

import static io.troupe.collectives.internal.call.PlainCollectives.IN_PLACE;
import static java.util.Objects.requireNonNull;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Messages;
import io.troupe.collectives.internal.call.PlainCollectives;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.ScheduleRun;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.internal.rank.ChannelOperation;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every collective and point-to-point call, each declared once. On a {@link Communicator} they block; through {@link
 * Communicator#async()} they return a request; through {@link Communicator#persistent()} they are only prepared.
 *
 * <p>All ranks make a communicator's collectives in the same order, with the same root, op, element type and number of
 * bytes; their layouts may differ. Each {@link Data} is the whole of its side, so a gather's {@code receive} is as many
 * times its {@code send} as there are ranks. A form with one {@code Data} is in place; otherwise the two sides must not
 * overlap. A side that a rank does not use may be {@link Data#EMPTY}, and a call of no bytes is still made by every
 * rank. An op that is not commutative sees its operands in rank order. A collective's status is empty.
 *
 * <p>A call's memory is Troupe's until the call ends: do not write to any of it, or read what it receives. Any thread
 * may call, but threads that share a communicator must order their collectives themselves.
 *
 * <p>A bad argument throws {@link IllegalArgumentException} before anything is sent or written. A collective refused so
 * still takes its turn and fails the other ranks' call, and the communicator stays usable. Every other failure is a
 * {@link io.troupe.runtime.TroupeException}, after which what the call was to receive is undefined. A non-blocking call
 * fails through its request, except that on a closed communicator it throws at once. The neighbour collectives throw
 * {@link IllegalStateException} on a communicator with no topology.
 *
 * <p>Interrupting a blocking call abandons it: it throws with {@code INTERRUPTED} once its memory is free, and a collective
 * fails on the ranks that still needed this one. A send or receive that has been matched finishes instead, and returns
 * with the thread's flag still set. An interrupted {@link #sendReceive} has sent its message, whether or not it throws.
 *
 * @param <R> what a call returns in this form
 */
public abstract class Operations<R> {
    final CommunicatorHandle handle;

    Operations(CommunicatorHandle handle) {
        this.handle = handle;
    }

    abstract R collective(Supplier<Arguments> arguments);

    /** For the calls that {@link PlainCollectives} checks. Their arguments cannot change, so a form may know them again. */
    R collective(Kind kind, Object send, Object receive, @Nullable Op op, int root) {
        return collective(check(kind, send, receive, op, root));
    }

    final Supplier<Arguments> check(Kind kind, Object send, Object receive, @Nullable Op op, int root) {
        return () -> PlainCollectives.check(handle.movements(), handle.reductions(), kind, send, receive, op, root);
    }

    abstract R messages(Supplier<ChannelOperation> calls);

    R messages(Messages.Mode mode, Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        return messages(mode.check(handle.channel(), send, destination, sendTag, receive, source, receiveTag));
    }

    final ScheduleRun prepare(Supplier<Arguments> arguments) {
        return handle.orRefuse(() -> new ScheduleRun(handle.channel(), arguments.get()));
    }

    /** Ends on no rank before every rank has entered it. */
    public final R barrier() {
        return collective(Kind.BARRIER, IN_PLACE, Data.EMPTY, null, 0);
    }

    /** Copies the root's {@code data} into every other rank's. */
    public final R bcast(Data data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(byte[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(short[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(int[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(long[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(float[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(double[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(char[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** {@link #bcast(Data, int)} of a whole array. */
    public final R bcast(boolean[] data, int root) {
        return collective(Kind.BCAST, IN_PLACE, data, null, root);
    }

    /** Puts each rank's {@code send}, in rank order, into the root's {@code receive}, which other ranks ignore. */
    public final R gather(Data send, Data receive, int root) {
        return collective(Kind.GATHER, send, receive, null, root);
    }

    /** Gathers in place: the root passes the whole, with its own block filled in, and other ranks their block. */
    public final R gather(Data data, int root) {
        return collective(Kind.GATHER, IN_PLACE, data, null, root);
    }

    /** Puts rank i's {@code send} into the root's block i. Other ranks may pass an empty list. */
    public final R gatherv(Data send, List<Data> receive, int root) {
        return collective(() -> handle.movements().gatherv(requireNonNull(send, "send"), receive, root));
    }

    /** The root's side of a {@code gatherv} in place: its own block is filled in already. */
    public final R gatherv(List<Data> data, int root) {
        return collective(() -> handle.movements().gatherv(null, data, root));
    }

    /** Puts equal block i of the root's {@code send}, which other ranks ignore, into rank i's {@code receive}. */
    public final R scatter(Data send, Data receive, int root) {
        return collective(Kind.SCATTER, send, receive, null, root);
    }

    /** Scatters in place: the root passes the whole and keeps its block there, and other ranks pass their block. */
    public final R scatter(Data data, int root) {
        return collective(Kind.SCATTER, data, IN_PLACE, null, root);
    }

    /** Puts the root's block i into rank i's {@code receive}. Other ranks may pass an empty list. */
    public final R scatterv(List<Data> send, Data receive, int root) {
        return collective(() -> handle.movements().scatterv(send, requireNonNull(receive, "receive"), root));
    }

    /** The root's side of a {@code scatterv} in place: its own block stays where it is. */
    public final R scatterv(List<Data> data, int root) {
        return collective(() -> handle.movements().scatterv(data, null, root));
    }

    /** Puts each rank's {@code send}, in rank order, into every rank's {@code receive}. */
    public final R allgather(Data send, Data receive) {
        return collective(Kind.ALLGATHER, send, receive, null, 0);
    }

    /** Allgathers in place: each rank has filled in its own block of the whole. */
    public final R allgather(Data data) {
        return collective(Kind.ALLGATHER, IN_PLACE, data, null, 0);
    }

    /** Puts rank i's {@code send} into every rank's block i. */
    public final R allgatherv(Data send, List<Data> receive) {
        return collective(() -> handle.movements().allgatherv(requireNonNull(send, "send"), receive));
    }

    /** Allgathers in place: each rank has filled in its own block. */
    public final R allgatherv(List<Data> data) {
        return collective(() -> handle.movements().allgatherv(null, data));
    }

    /** Puts equal block j of rank i's {@code send} into block i of rank j's {@code receive}. */
    public final R alltoall(Data send, Data receive) {
        return collective(Kind.ALLTOALL, send, receive, null, 0);
    }

    /** An alltoall in place: each block is replaced by the one that comes back. */
    public final R alltoall(Data data) {
        return collective(Kind.ALLTOALL, IN_PLACE, data, null, 0);
    }

    /** An alltoall whose blocks each have their own size and type, so it is MPI's alltoallw too. */
    public final R alltoallv(List<Data> send, List<Data> receive) {
        return collective(() -> handle.movements().alltoallv(requireNonNull(send, "send"), receive));
    }

    /** An alltoallv in place: each block is replaced by the one that comes back, which has the same size. */
    public final R alltoallv(List<Data> data) {
        return collective(() -> handle.movements().alltoallv(null, data));
    }

    /** Combines all ranks' {@code send}, item by item, into the root's {@code receive}, which others ignore. */
    public final R reduce(Data send, Data receive, Op op, int root) {
        return collective(Kind.REDUCE, send, receive, op, root);
    }

    /** Reduces in place: the result replaces the root's {@code data}, and other ranks' is only read. */
    public final R reduce(Data data, Op op, int root) {
        return collective(Kind.REDUCE, IN_PLACE, data, op, root);
    }

    /** Combines all ranks' {@code send}, item by item, into every rank's {@code receive}, with the same bits. */
    public final R allreduce(Data send, Data receive, Op op) {
        return collective(Kind.ALLREDUCE, send, receive, op, 0);
    }

    /** Allreduces in place: the result replaces {@code data}. */
    public final R allreduce(Data data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(byte[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(short[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(int[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(long[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(float[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(double[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(char[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** {@link #allreduce(Data, Op)} of a whole array. */
    public final R allreduce(boolean[] data, Op op) {
        return collective(Kind.ALLREDUCE, IN_PLACE, data, op, 0);
    }

    /** Reduces, and gives rank i the next {@code counts[i]} items of the result. */
    public final R reduceScatter(Data send, Data receive, long[] counts, Op op) {
        return collective(() -> handle.reductions().reduceScatter(requireNonNull(send, "send"), receive, counts, op));
    }

    /** A reduce-scatter in place: the rank's share ends up at the start of {@code data}; the rest is undefined. */
    public final R reduceScatter(Data data, long[] counts, Op op) {
        return collective(() -> handle.reductions().reduceScatter(null, data, counts, op));
    }

    /** Reduces, and gives rank i equal block i of the result. */
    public final R reduceScatterBlock(Data send, Data receive, Op op) {
        return collective(Kind.REDUCE_SCATTER_BLOCK, send, receive, op, 0);
    }

    /** The same in place: the rank's share ends up at the start of {@code data}; the rest is undefined. */
    public final R reduceScatterBlock(Data data, Op op) {
        return collective(Kind.REDUCE_SCATTER_BLOCK, IN_PLACE, data, op, 0);
    }

    /** Gives rank i the reduction over ranks 0 to i. */
    public final R scan(Data send, Data receive, Op op) {
        return collective(Kind.SCAN, send, receive, op, 0);
    }

    /** Scans in place. */
    public final R scan(Data data, Op op) {
        return collective(Kind.SCAN, IN_PLACE, data, op, 0);
    }

    /** Gives rank i the reduction over ranks 0 to i - 1. Rank 0's {@code receive} is left alone. */
    public final R exscan(Data send, Data receive, Op op) {
        return collective(Kind.EXSCAN, send, receive, op, 0);
    }

    /** An exscan in place. Rank 0's {@code data} is left alone. */
    public final R exscan(Data data, Op op) {
        return collective(Kind.EXSCAN, IN_PLACE, data, op, 0);
    }

    /**
     * Sends one block to every destination of the topology, and receives an equal block from each source. A grid's
     * neighbours go by dimension, minus then plus; the block of one that is missing is left alone.
     */
    public final R neighborAllgather(Data send, Data receive) {
        return collective(Kind.NEIGHBOR_ALLGATHER, send, receive, null, 0);
    }

    /** {@link #neighborAllgather} into blocks of their own sizes, one for each source. */
    public final R neighborAllgatherv(Data send, List<Data> receive) {
        return collective(() -> handle.movements().neighborAllgatherv(send, receive));
    }

    /**
     * Sends equal block i to destination i of the topology, and receives block i from source i. On a grid, what is
     * sent to the plus side arrives from the minus side, even when both neighbours are one rank.
     */
    public final R neighborAlltoall(Data send, Data receive) {
        return collective(Kind.NEIGHBOR_ALLTOALL, send, receive, null, 0);
    }

    /** {@link #neighborAlltoall} with blocks of their own sizes and types, so it is MPI's w form too. */
    public final R neighborAlltoallv(List<Data> send, List<Data> receive) {
        return collective(() -> handle.movements().neighborAlltoallv(send, receive));
    }

    /**
     * Sends a message with a tag from 0 up. It ends when {@code data} may be reused, which for a large message is only
     * once it is being received. Messages to one rank are matched in the order they were sent.
     */
    public final R send(Data data, int destination, int tag) {
        return messages(Messages.Mode.SEND, data, destination, tag, Data.EMPTY, 0, 0);
    }

    /** As {@link #send}, but it does not end before a receive has matched the message. */
    public final R sendSynchronously(Data data, int destination, int tag) {
        return messages(Messages.Mode.SYNCHRONOUS_SEND, data, destination, tag, Data.EMPTY, 0, 0);
    }

    /**
     * Receives the oldest message that fits a source and tag, which may be {@link Communicator#ANY_SOURCE} and {@link
     * Communicator#ANY_TAG}. A shorter message fills the start of {@code data}; a longer one fails the call with
     * {@code TRUNCATED}, writes nothing and is used up. Messages carry no element type, so none is checked.
     */
    public final R receive(Data data, int source, int tag) {
        return messages(Messages.Mode.RECEIVE, Data.EMPTY, 0, 0, data, source, tag);
    }

    /** A send and a receive at once, in separate memory, which cannot deadlock on each other. The status is the receive's. */
    public final R sendReceive(Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        return messages(Messages.Mode.SEND_RECEIVE, send, destination, sendTag, receive, source, receiveTag);
    }

    /** Ends when a message that fits is there, with its status, and leaves it to be received. */
    public final R probe(int source, int tag) {
        return messages(Messages.probe(handle.channel(), source, tag));
    }
}
