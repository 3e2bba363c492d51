package io.troupe.collectives;

import io.troupe.collectives.internal.call.Arguments;
import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Messages;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.PhasedCollective;
import io.troupe.collectives.internal.exchange.ArrayExchange;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.agreement.AgreementCall;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.rank.MatchingOperation;
import io.troupe.runtime.internal.rank.Probe;
import io.troupe.runtime.internal.rank.WorldClosing;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.StageOperation;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle on a group of ranks, with messages and collectives that no other communicator sees. Get the first
 * from {@link Troupe}. Its own calls block; {@link Operations} gives their contract. It is safe for any number of
 * threads. The methods that make a communicator are collective, and the caller closes what they return. Those that
 * return a stage do not block, and complete it as {@link Request#toCompletionStage()} does.
 */
public final class Communicator extends Operations<Status> implements AutoCloseable {

    private static final long CONFIRMATION_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** As a receive's source. */
    public static final int ANY_SOURCE = MatchingOperation.ANY;

    /** As a receive's tag. */
    public static final int ANY_TAG = MatchingOperation.ANY;

    /** As a source or destination, such as past a grid's edge: the call ends at once and moves nothing. */
    public static final int NO_RANK = MatchingOperation.NO_RANK;

    private final Operations<Request> async;
    private final Operations<PersistentRequest> persistent;
    private final Derivations derivations;
    private final @Nullable Topology topology;
    private final boolean isWorld;
    private final AtomicReference<Runnable> beforeDeparture;

    private Communicator(
            CommunicatorHandle handle, @Nullable Topology topology, boolean isWorld, Runnable beforeDeparture) {
        super(handle);
        this.async = new Forms.Async(handle);
        this.persistent = new Forms.Persistent(handle);
        this.derivations = new Derivations(handle);
        this.topology = topology;
        this.isWorld = isWorld;
        this.beforeDeparture = new AtomicReference<>(beforeDeparture);
    }

    Communicator(CommunicatorHandle handle, @Nullable Topology topology) {
        this(handle, topology, false, () -> {});
    }

    /** The communicator of a whole world, which departs from the world when it is closed. */
    static Communicator of(JoinedWorld world, Runnable beforeDeparture) {
        return new Communicator(CommunicatorHandle.of(world), null, true, beforeDeparture);
    }

    /** This rank, from 0 to {@code size() - 1}. */
    public int rank() {
        return handle.channel().rank();
    }

    /** The number of ranks. */
    public int size() {
        return handle.channel().size();
    }

    /** Its name in errors and reports: the world's name, and the call that made it. */
    public String name() {
        return handle.channel().name();
    }

    /** Its ranks, in order. */
    public Group group() {
        return new Group(handle.rank().roster().id(), handle.channel().members());
    }

    /** The grid or graph that it was made with, if any. */
    public Optional<Topology> topology() {
        return Optional.ofNullable(topology);
    }

    /** The same calls, returning at once. They advance while the caller computes. */
    public Operations<Request> async() {
        return async;
    }

    /** The same calls, prepared to be started many times. Preparing a collective takes a turn, but does not block. */
    public Operations<PersistentRequest> persistent() {
        return persistent;
    }

    /** Calls that move Java objects, where these move memory. */
    public ObjectOperations objects() {
        return new ObjectOperations(
                handle, handle.rank().shared(ObjectCodec.class, node -> ObjectCodec.of(node.system())));
    }

    @Override
    Status collective(Supplier<Arguments> arguments) {
        return handle.run(prepare(arguments));
    }

    @Override
    Status messages(Supplier<ChannelOperation> calls) {
        return handle.run(calls.get());
    }

    @Override
    Status collective(Kind kind, Object send, Object receive, @Nullable Op op, int root) {
        Status repeated = handle.recent().repeat(kind, send, receive, op, root, 0);
        return repeated != null
                ? repeated
                : handle.recent().run(kind, send, receive, op, root, 0, prepare(check(kind, send, receive, op, root)));
    }

    @Override
    Status messages(
            Messages.Mode mode, Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        long to = (long) destination << Integer.SIZE | Integer.toUnsignedLong(sendTag);
        long from = (long) source << Integer.SIZE | Integer.toUnsignedLong(receiveTag);
        Status repeated = handle.recent().repeat(mode, send, receive, null, to, from);
        if (repeated != null) {
            return repeated;
        }
        ChannelOperation call = mode.check(handle.channel(), send, destination, sendTag, receive, source, receiveTag)
                .get();
        return handle.recent().run(mode, send, receive, null, to, from, call);
    }

    /**
     * The correctly rounded sum of all ranks' values, as {@link ExactSum#value} defines it. It is a collective, and the arrays may
     * differ in length. The result does not depend on how the values are dealt out, or on the number of ranks.
     */
    public double exactSum(double[] values) {
        return exactSum(handle.orRefuse(() -> new ExactSum().add(values)));
    }

    /** As {@link #exactSum(double[])}, for the terms that each rank has added so far. It leaves {@code own} as it is. */
    public double exactSum(ExactSum own) {
        long[] words = handle.orRefuse(() -> own.toWords());
        allreduce(words, Op.SUM);
        return new ExactSum(words).value();
    }

    /** {@link #exactSum(double[])} without waiting for other ranks. The values are read before it returns. */
    public CompletionStage<Double> exactSumAsync(double[] values) {
        return exactSumAsync(handle.orRefuse(() -> new ExactSum().add(values)));
    }

    /** {@link #exactSum(ExactSum)} without blocking. */
    public CompletionStage<Double> exactSumAsync(ExactSum own) {
        long[] words = handle.orRefuse(() -> own.toWords());
        return async.allreduce(words, Op.SUM).toCompletionStage().thenApply(status -> new ExactSum(words).value());
    }

    /**
     * Returns every rank's array, in rank order, when no rank knows the others' lengths. It is a collective, in which all
     * pass the same type of array. All the arrays that it returns are new.
     */
    public double[][] allgatherv(double[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public float[][] allgatherv(float[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public long[][] allgatherv(long[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public int[][] allgatherv(int[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public short[][] allgatherv(short[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public char[][] allgatherv(char[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public byte[][] allgatherv(byte[] own) {
        return gatherArrays(own, Data::of);
    }

    /** See {@link #allgatherv(double[])}. */
    public boolean[][] allgatherv(boolean[] own) {
        return gatherArrays(own, Data::of);
    }

    /** {@link #allgatherv(double[])} without blocking. Do not write to the array until the stage completes. */
    public CompletionStage<double[][]> allgathervAsync(double[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<float[][]> allgathervAsync(float[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<long[][]> allgathervAsync(long[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<int[][]> allgathervAsync(int[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<short[][]> allgathervAsync(short[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<char[][]> allgathervAsync(char[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<byte[][]> allgathervAsync(byte[] own) {
        return beginGathering(own, Data::of);
    }

    /** See {@link #allgathervAsync(double[])}. */
    public CompletionStage<boolean[][]> allgathervAsync(boolean[] own) {
        return beginGathering(own, Data::of);
    }

    private <A> A[] gatherArrays(A own, Function<A, Data> asData) {
        return PhasedCollective.call(handle, () -> ArrayExchange.allgather(handle, own, asData));
    }

    private <A> CompletionStage<A[]> beginGathering(A own, Function<A, Data> asData) {
        return PhasedCollective.begin(handle, () -> ArrayExchange.allgather(handle, own, asData));
    }

    /** As {@link #probe}, but empty at once if no such message is there. */
    public Optional<Status> tryProbe(int source, int tag) {
        return found(runProbe(source, tag, false, false)).map(Probe::status);
    }

    /** A matched probe: waits for a message that fits, and sets it aside so that no other receive can take it. */
    public Message claim(int source, int tag) {
        return new Message(handle, runProbe(source, tag, true, true));
    }

    /** As {@link #claim}, but empty at once if no such message is there. */
    public Optional<Message> tryClaim(int source, int tag) {
        return found(runProbe(source, tag, true, false)).map(probe -> new Message(handle, probe));
    }

    private Probe runProbe(int source, int tag, boolean claims, boolean waits) {
        Messages.checkSource(handle.channel(), source, tag);
        Probe probe = new Probe(handle.channel(), source, tag, claims, waits);
        if (!waits) {
            handle.rank().progress().poll();
        }
        handle.run(probe);
        return probe;
    }

    private static Optional<Probe> found(Probe probe) {
        return probe.status().equals(Status.EMPTY) ? Optional.empty() : Optional.of(probe);
    }

    /** Another communicator of the same ranks and topology. */
    public Communicator dup() {
        return derivations.dup(topology).get();
    }

    /** {@link #dup} without blocking. */
    public CompletionStage<Communicator> dupAsync() {
        return derivations.dup(topology).stage();
    }

    /**
     * A communicator of the ranks that give the same color, in order of key and then of rank. Every int is a color: a
     * rank that wants no communicator closes the one it gets.
     */
    public Communicator split(int color, int key) {
        return derivations.split(color, key).get();
    }

    /** {@link #split} without blocking. */
    public CompletionStage<Communicator> splitAsync(int color, int key) {
        return derivations.split(color, key).stage();
    }

    /** A communicator of the ranks that share this one's host and its shared memory, in rank order. */
    public Communicator splitByHost() {
        return derivations.splitByHost().get();
    }

    /** {@link #splitByHost} without blocking. */
    public CompletionStage<Communicator> splitByHostAsync() {
        return derivations.splitByHost().stage();
    }

    /**
     * A communicator of a group of this one's ranks, or empty on a rank outside it. Every rank calls; those in a group
     * all pass that group, or their calls fail with {@code MISMATCH}.
     */
    public Optional<Communicator> create(Group group) {
        return derivations.create(group).get();
    }

    /** {@link #create} without blocking. */
    public CompletionStage<Optional<Communicator>> createAsync(Group group) {
        return derivations.create(group).stage();
    }

    /**
     * A communicator of a group of this one's ranks, which only they call for. It takes no turn and does not block. Calls
     * with the same group and tag pair up in the order they are made.
     *
     * @throws IllegalArgumentException if this rank is not in the group, or the tag is negative
     */
    public Communicator createAmong(Group group, int tag) {
        return derivations.createAmong(group, tag);
    }

    /** The same ranks on a grid, which has exactly as many cells and is the same on every rank. */
    public Communicator cartesian(Grid grid) {
        return derivations.cartesian(grid).get();
    }

    /** {@link #cartesian} without blocking. */
    public CompletionStage<Communicator> cartesianAsync(Grid grid) {
        return derivations.cartesian(grid).stage();
    }

    /**
     * The part of this communicator's grid that passes through this rank along the dimensions that are kept.
     *
     * @throws IllegalStateException if this communicator is not on a grid
     */
    public Communicator subgrid(boolean... kept) {
        return derivations.subgrid(topology, kept).get();
    }

    /** {@link #subgrid} without blocking. */
    public CompletionStage<Communicator> subgridAsync(boolean... kept) {
        return derivations.subgrid(topology, kept).stage();
    }

    /**
     * The same ranks in a distributed graph, of which each gives its own edges. Both ends must list an edge; this call
     * does not check that.
     */
    public Communicator graph(Graph own) {
        return derivations.graph(own).get();
    }

    /** {@link #graph} without blocking. */
    public CompletionStage<Communicator> graphAsync(Graph own) {
        return derivations.graph(own).stage();
    }

    /**
     * Stands in for the next collective when this rank cannot make it, say because preparing its data threw. The other
     * ranks' call fails with the reason, and all stay in step. It does not block.
     */
    public void refuse(String reason) {
        handle.refuse(reason);
    }

    /**
     * Fails every call on this communicator and its persistent requests, now and later, on every rank, so that ranks
     * which do not depend on a lost one stop too. One rank calls it, and it does not block.
     */
    public void revoke() {
        handle.revoke();
    }

    /**
     * Whether every rank passed true. All ranks that return get the same answer, whichever are lost meanwhile; a lost
     * rank's flag may or may not count. It works on a revoked communicator, and waits for the cluster's verdict on a rank
     * that is silent. All ranks make their calls of this and of {@link #shrink} in the same order.
     *
     * @throws TroupeException as {@link #shrink} does
     */
    public boolean agree(boolean flag) {
        return await(agreement(flag));
    }

    /** {@link #agree} without blocking. */
    public CompletionStage<Boolean> agreeAsync(boolean flag) {
        return begin(agreement(flag), any -> {});
    }

    /**
     * A communicator of the ranks that the cluster has not removed, in their old order and with no topology. All of them
     * call, and all get the same one, whichever are lost meanwhile; it may hold a rank that was lost too late to be
     * dropped. It works on a revoked communicator. Keep the one that {@link Troupe} gave open while you use the result.
     *
     * @throws TroupeException on every rank, if one has closed this communicator and is still in the
     *     cluster after {@code troupe.unreachable-timeout}; on a rank that was itself removed; or on one that gives up
     *     waiting, whose next call then takes up the same agreement
     */
    public Communicator shrink() {
        return await(derivations.shrink());
    }

    /** {@link #shrink} without blocking. */
    public CompletionStage<Communicator> shrinkAsync() {
        return begin(derivations.shrink(), Communicator::close);
    }

    /**
     * Asks every rank of the world what it is doing, as Troupe does when a call stalls. One rank calls it, from any thread;
     * it takes no turn, and works on a revoked communicator. The text is for people, and its form may change.
     *
     * @return a stage that completes when all have answered, or have had 3 s to
     */
    public CompletionStage<String> report() {
        handle.requireOpen("report");
        return handle.world().report();
    }

    private AgreementCall<Boolean> agreement(boolean flag) {
        return new AgreementCall<>(handle.channel(), false, flag, AgreementCall.Outcome::flag);
    }

    private <T> T await(AgreementCall<T> call) {
        handle.run(call);
        return call.value();
    }

    private <T> CompletionStage<T> begin(AgreementCall<T> call, Consumer<T> undo) {
        return handle.begin(call).stageOf(call::value, undo);
    }

    /**
     * Ends this rank's use of the communicator, without waiting for any other rank's program. Calls already started
     * finish; other ranks' calls that need a later one from this rank fail. Closing again does nothing.
     *
     * <p>Closing the communicator that {@link Troupe} gave also closes everything made from it, and leaves the world. If
     * this rank has sent in a collective that did not make it hear from all, as a broadcast's root does, it waits one
     * round trip, and at most 3 s, to learn whether the ranks agreed.
     *
     * @throws TroupeException from the world's communicator, if a call of this rank went wrong and the program was never
     *     told: because that was found after the call had returned, or because nobody asked its request
     */
    @Override
    public void close() {
        Operation closing = beginClosing();
        if (closing instanceof WorldClosing world) {
            world.awaitAtMost(CONFIRMATION_NANOS);
        }
    }

    /** {@link #close} without blocking. */
    public CompletionStage<Void> closeAsync() {
        return beginClosing().toCompletionStage().thenAccept(status -> {});
    }

    private Operation beginClosing() {
        beforeDeparture.getAndSet(() -> {}).run();
        handle.close();
        return isWorld
                ? handle.rank().departure().begin(true)
                : StageOperation.done(handle.rank().progress());
    }

    @Override
    public String toString() {
        return handle.channel().toString();
    }
}
