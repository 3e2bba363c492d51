package io.troupe.collectives;

import io.troupe.collectives.internal.call.Call;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.collectives.internal.engine.Messages;
import io.troupe.collectives.internal.engine.Submission;
import io.troupe.collectives.internal.objects.ObjectCodec;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.agreement.AgreementCall;
import io.troupe.runtime.internal.channel.Probe;
import io.troupe.runtime.internal.channel.Seeker;
import io.troupe.runtime.internal.world.World;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle on a group of ranks, with messages and collectives that no other communicator sees. Get the first
 * from {@link Troupe}. Its own calls block; {@link Operations} gives their contract. It is safe for any number of
 * threads. The methods that make a communicator are collective, and the caller closes what they return. Those that
 * return a stage do not block, and complete it as {@link Request#toCompletionStage()} does.
 */
public final class Communicator extends Operations<Status> implements AutoCloseable {
    /** As a receive's source. */
    public static final int ANY_SOURCE = Seeker.ANY;

    /** As a receive's tag. */
    public static final int ANY_TAG = Seeker.ANY;

    /** As a source or destination, such as past a grid's edge: the call ends at once and moves nothing. */
    public static final int NO_RANK = Seeker.NO_RANK;

    private final Operations<Request> async;
    private final Operations<PersistentRequest> persistent;
    private final Derivations derivations;
    private final @Nullable Topology topology;
    private final Runnable onClose;

    private Communicator(Engine engine, @Nullable Topology topology, Runnable onClose) {
        super(engine);
        this.async = new Forms.Async(engine);
        this.persistent = new Forms.Prepared(engine);
        this.derivations = new Derivations(engine);
        this.topology = topology;
        this.onClose = onClose;
    }

    Communicator(Engine engine, @Nullable Topology topology) {
        this(engine, topology, () -> {});
    }

    /** The communicator of a whole world, which leaves the world when it is closed. */
    static Communicator of(World world, Runnable beforeDeparture) {
        AtomicBoolean open = new AtomicBoolean(true);
        return new Communicator(Engine.of(world), null, () -> {
            if (open.getAndSet(false)) {
                beforeDeparture.run();
                world.depart();
            }
        });
    }

    /** This rank, from 0 to {@code size() - 1}. */
    public int rank() {
        return engine.channel().rank();
    }

    /** The number of ranks. */
    public int size() {
        return engine.channel().size();
    }

    /** Its name in errors and reports: the world's name, and the call that made it. */
    public String name() {
        return engine.channel().name();
    }

    /** Its ranks, in order. */
    public Group group() {
        return new Group(engine.world().roster().id(), engine.channel().members());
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

    /** Blocking calls that move Java objects, where these move memory. */
    public ObjectOperations objects() {
        return new ObjectOperations(this, engine.world().shared(ObjectCodec.class, ObjectCodec::of));
    }

    @Override
    Status collective(Call call) {
        return engine.collective(call).await();
    }

    @Override
    Status messages(Supplier<Submission> submissions) {
        return submissions.get().await();
    }

    /** As {@link #probe}, but empty at once if no such message is there. */
    public Optional<Status> tryProbe(int source, int tag) {
        return found(Messages.runProbe(engine, source, tag, false, false)).map(Probe::status);
    }

    /** A matched probe: waits for a message that fits, and sets it aside so that no other receive can take it. */
    public Message claim(int source, int tag) {
        return new Message(engine, Messages.runProbe(engine, source, tag, true, true));
    }

    /** As {@link #claim}, but empty at once if no such message is there. */
    public Optional<Message> tryClaim(int source, int tag) {
        return found(Messages.runProbe(engine, source, tag, true, false)).map(probe -> new Message(engine, probe));
    }

    private static Optional<Probe> found(Probe probe) {
        return probe.status().equals(Status.EMPTY) ? Optional.empty() : Optional.of(probe);
    }

    /** Another communicator of the same ranks and topology. */
    public Communicator dup() {
        return derivations.dup(topology).await();
    }

    /** {@link #dup} without blocking. */
    public CompletionStage<Communicator> dupAsync() {
        return derivations.dup(topology).begin();
    }

    /**
     * A communicator of the ranks that give the same color, in order of key and then of rank. Every int is a color: a
     * rank that wants no communicator closes the one it gets.
     */
    public Communicator split(int color, int key) {
        return derivations.split(color, key).await();
    }

    /** {@link #split} without blocking. */
    public CompletionStage<Communicator> splitAsync(int color, int key) {
        return derivations.split(color, key).begin();
    }

    /** A communicator of the ranks that share this one's host and its shared memory, in rank order. */
    public Communicator splitByHost() {
        return derivations.splitByHost().await();
    }

    /** {@link #splitByHost} without blocking. */
    public CompletionStage<Communicator> splitByHostAsync() {
        return derivations.splitByHost().begin();
    }

    /**
     * A communicator of a group of this one's ranks, or empty on a rank outside it. Every rank calls; those in a group
     * all pass that group, or their calls fail with {@code MISMATCH}.
     */
    public Optional<Communicator> create(Group group) {
        return derivations.create(group).await();
    }

    /** {@link #create} without blocking. */
    public CompletionStage<Optional<Communicator>> createAsync(Group group) {
        return derivations.create(group).begin();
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
        return derivations.cartesian(grid).await();
    }

    /** {@link #cartesian} without blocking. */
    public CompletionStage<Communicator> cartesianAsync(Grid grid) {
        return derivations.cartesian(grid).begin();
    }

    /**
     * The part of this communicator's grid that passes through this rank along the dimensions that are kept.
     *
     * @throws IllegalStateException if this communicator is not on a grid
     */
    public Communicator subgrid(boolean... kept) {
        return derivations.subgrid(topology, kept).await();
    }

    /** {@link #subgrid} without blocking. */
    public CompletionStage<Communicator> subgridAsync(boolean... kept) {
        return derivations.subgrid(topology, kept).begin();
    }

    /**
     * The same ranks in a distributed graph, of which each gives its own edges. Both ends must list an edge; this call
     * does not check that.
     */
    public Communicator graph(Graph own) {
        return derivations.graph(own).await();
    }

    /** {@link #graph} without blocking. */
    public CompletionStage<Communicator> graphAsync(Graph own) {
        return derivations.graph(own).begin();
    }

    /**
     * Stands in for the next collective when this rank cannot make it, say because preparing its data threw. The other
     * ranks' call fails with the reason, and all stay in step. It does not block.
     */
    public void refuse(String reason) {
        engine.refuse(reason);
    }

    /**
     * Fails every call on this communicator and its persistent requests, now and later, on every rank, so that ranks
     * which do not depend on a lost one stop too. One rank calls it, and it does not block.
     */
    public void revoke() {
        engine.world().progress().execute(engine.channel()::revoke);
    }

    /**
     * Whether every rank passed true. All ranks that return get the same answer, whichever are lost meanwhile; a lost
     * rank's flag may or may not count. It works on a revoked communicator, and waits for the cluster's verdict on a rank
     * that is silent. All ranks make their calls of this and of {@link #shrink} in the same order.
     *
     * @throws TroupeException as {@link #shrink} does, except that a broken link is no obstacle
     */
    public boolean agree(boolean flag) {
        return await(agreement(flag));
    }

    /** {@link #agree} without blocking. */
    public CompletionStage<Boolean> agreeAsync(boolean flag) {
        return begin(agreement(flag));
    }

    /**
     * A communicator of the ranks that the cluster has not removed, in their old order and with no topology. All of them
     * call, and all get the same one, whichever are lost meanwhile; it may hold a rank that was lost too late to be
     * dropped. It works on a revoked communicator. Keep the one that {@link Troupe} gave open while you use the result.
     *
     * @throws TroupeException on every rank, if one has closed this communicator or lost a link and is still in the
     *     cluster after {@code troupe.unreachable-timeout}; on a rank that was itself removed; or on one that gives up
     *     waiting, whose next call then takes up the same agreement
     */
    public Communicator shrink() {
        return await(derivations.shrink());
    }

    /** {@link #shrink} without blocking. */
    public CompletionStage<Communicator> shrinkAsync() {
        return begin(derivations.shrink());
    }

    /**
     * Asks every rank of the world what it is doing, as Troupe does when a call stalls. One rank calls it, from any thread;
     * it takes no turn, and works on a revoked communicator. The text is for people, and its form may change.
     *
     * @return a stage that completes when all have answered, or have had 3 s to
     */
    public CompletionStage<String> report() {
        engine.requireOpen("report");
        return engine.world().report();
    }

    private AgreementCall<Boolean> agreement(boolean flag) {
        return new AgreementCall<>(
                engine.world().agreements(), engine.channel(), false, flag, AgreementCall.Outcome::flag);
    }

    private <T> T await(AgreementCall<T> call) {
        new Submission(engine, call).await();
        return call.value();
    }

    private <T> CompletionStage<T> begin(AgreementCall<T> call) {
        return new Submission(engine, call).begin().toCompletionStage().thenApply(status -> call.value());
    }

    /**
     * Ends this rank's use of the communicator, without waiting for anyone. Calls already started finish; other ranks'
     * calls that need a later one from this rank fail. Closing the communicator that {@link Troupe} gave also closes
     * everything made from it, and leaves the world. Closing again does nothing.
     */
    @Override
    public void close() {
        onClose.run();
        engine.close();
    }

    @Override
    public String toString() {
        return engine.channel().toString();
    }
}
