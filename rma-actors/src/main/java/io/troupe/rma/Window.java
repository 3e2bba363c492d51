package io.troupe.rma;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Group;
import io.troupe.collectives.internal.engine.Creation;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.Facade;
import io.troupe.datatypes.internal.Facades;
import io.troupe.rma.internal.actor.Host;
import io.troupe.rma.internal.origin.Exposure;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.server.Exposed;
import io.troupe.runtime.TroupeException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that each rank of a communicator opens to the others, as in MPI's one-sided communication. An actor on each rank
 * applies every operation on that rank's memory, so each is atomic element by element, those of one origin apply in order,
 * and a target need make no call. Any thread may use a window; its epochs and locks belong to the rank.
 *
 * <p>Operations are made inside an epoch, which {@link #fence}, {@link #start}, {@link #lock} or {@link #lockAll} opens.
 * Their buffers are Troupe's, and their results undefined, until a flush or the epoch's end. An operation returns at once
 * unless megabytes are already waiting for its target; {@link #async()} has forms that never block. The owner may read and
 * write its memory directly, and sees other ranks' updates after its next synchronization or {@link #sync}.
 *
 * <p>A call throws {@link AccessException} for a bad rank, range, type or op, and {@link IllegalStateException} if it does
 * not fit the open epochs; neither changes anything. It throws {@link TroupeException} if a rank that it needs is lost, if
 * the window is closed, or if a dynamic window's target has refused an earlier operation; a call that ends an epoch has
 * then ended it all the same. If a wait is interrupted, the operations before it go on, and keep their buffers.
 */
public final class Window extends Facade<Host> implements AutoCloseable {
    private final Origin origin;
    private final Accesses accesses;
    private final Calls calls;
    private final AsyncWindow async;
    private final Group group;
    private final @Nullable ByteBuffer allocated;

    private Window(Host host, Group group, @Nullable ByteBuffer allocated) {
        super(host);
        this.origin = host.origin();
        this.accesses = new Accesses(host);
        this.calls = new Calls(host, accesses);
        this.async = new AsyncWindow(origin, accesses, calls);
        this.group = group;
        this.allocated = allocated;
    }

    /** As {@link #create(Communicator, Data, int)}, with displacements that count the memory's elements. */
    public static Window create(Communicator ranks, Data memory) {
        return create(ranks, memory, elementBytes(ranks, memory));
    }

    /**
     * Makes a window over each rank's memory. Collective. Sizes, which may be zero, and units may differ by rank. The
     * window is not affected when the communicator is closed or revoked.
     *
     * @param memory contiguous and writable; it is served until every rank has closed the window
     * @param displacementUnit the bytes in one step of a displacement into this rank's memory
     * @throws IllegalArgumentException if the memory is unfit or the unit not positive; the other ranks' calls fail too
     */
    public static Window create(Communicator ranks, Data memory, int displacementUnit) {
        return over(ranks, memory, displacementUnit).await();
    }

    /** As {@link #create(Communicator, Data)}, without blocking. */
    public static CompletionStage<Window> createAsync(Communicator ranks, Data memory) {
        return createAsync(ranks, memory, elementBytes(ranks, memory));
    }

    /** As {@link #create(Communicator, Data, int)}, without blocking. */
    public static CompletionStage<Window> createAsync(Communicator ranks, Data memory, int displacementUnit) {
        return over(ranks, memory, displacementUnit).begin();
    }

    /**
     * As {@link #create(Communicator, Data, int)}, over fresh zeroed memory, which {@link #buffer()} gives. If this rank
     * runs out of direct memory, the other ranks' calls fail too.
     */
    public static Window allocate(Communicator ranks, int bytes, int displacementUnit) {
        return overFresh(ranks, bytes, displacementUnit).await();
    }

    /** As {@link #allocate}, without blocking. */
    public static CompletionStage<Window> allocateAsync(Communicator ranks, int bytes, int displacementUnit) {
        return overFresh(ranks, bytes, displacementUnit).begin();
    }

    /** Makes a window with no memory, to which each rank may {@link #attach} some. Collective. */
    public static Window dynamic(Communicator ranks) {
        return creation(ranks, Exposed::dynamic, null).await();
    }

    /** As {@link #dynamic}, without blocking. */
    public static CompletionStage<Window> dynamicAsync(Communicator ranks) {
        return creation(ranks, Exposed::dynamic, null).begin();
    }

    private static int elementBytes(Communicator ranks, Data memory) {
        return Facades.inner(ranks)
                .orRefuse(() -> Facades.inner(memory).element().size());
    }

    private static Creation<Window> over(Communicator ranks, Data memory, int unit) {
        return creation(ranks, () -> Exposed.fixed(Facades.inner(memory), unit), null);
    }

    private static Creation<Window> overFresh(Communicator ranks, int bytes, int unit) {
        ByteBuffer buffer;
        try {
            buffer = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            ranks.refuse("a window of " + bytes + " bytes cannot be allocated: " + e);
            throw e;
        }
        return creation(ranks, () -> Exposed.fixed(Facades.inner(Data.of(buffer)), unit), buffer);
    }

    private static Creation<Window> creation(
            Communicator ranks, Supplier<Exposed> memory, @Nullable ByteBuffer allocated) {
        Group group = ranks.group();
        return Host.create(Facades.inner(ranks), memory, host -> new Window(host, group, allocated));
    }

    /** This rank, as in the communicator that made the window. */
    public int rank() {
        return host().channel().rank();
    }

    /** The window's ranks. */
    public Group group() {
        return group;
    }

    /** The size of a rank's memory; 0 in a dynamic window. */
    public long bytes(int rank) {
        return host().region(accesses.rank("bytes", rank)).bytes();
    }

    /** The bytes in one step of a displacement into a rank's memory; 1 in a dynamic window. */
    public int displacementUnit(int rank) {
        return Math.max(
                1, host().region(accesses.rank("displacementUnit", rank)).unit());
    }

    /**
     * This rank's memory, as a new direct, little-endian buffer over it.
     *
     * @throws IllegalStateException unless {@link #allocate} made the window
     */
    public ByteBuffer buffer() {
        if (allocated == null) {
            throw new IllegalStateException(this + " did not allocate its memory");
        }
        return allocated.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Adds contiguous, writable memory to a dynamic window, without blocking. An operation must lie within one such block.
     *
     * @return the address of its first byte, which origins use as a displacement in bytes, and which is never used again
     * @throws IllegalArgumentException if the memory is unfit
     * @throws IllegalStateException if the window is not dynamic
     */
    public long attach(Data memory) {
        origin.requireOpen("attach");
        return host().exposed().attach(Facades.inner(memory));
    }

    /**
     * Takes back attached memory, without blocking. Operations on it must have completed; later ones are refused.
     *
     * @throws IllegalArgumentException unless {@link #attach} returned the address and it is still attached
     * @throws IllegalStateException if the window is not dynamic
     */
    public void detach(long address) {
        host().exposed().detach(address);
    }

    /** The calls that would block, in forms that do not. */
    public AsyncWindow async() {
        return async;
    }

    /** Writes the data to the target, which may have room for more. */
    public void put(Data data, Target target) {
        calls.issue("put", accesses.put(data, target));
    }

    /** Reads the target into data, which may have room for more. */
    public void get(Data into, Target target) {
        calls.issue("get", accesses.get(into, target));
    }

    /** Sets each of the target's elements to {@code element op data}, for any built-in op. */
    public void accumulate(Data data, Target target, Op op) {
        calls.issue("accumulate", accesses.accumulate(data, target, op));
    }

    /** Accumulates, and gives the elements as they were. For {@link Op#NO_OP} the data is ignored. */
    public void getAccumulate(Data data, Data result, Target target, Op op) {
        calls.issue("getAccumulate", accesses.getAccumulate("getAccumulate", data, result, target, op));
    }

    /** As {@link #getAccumulate}, for exactly one element. */
    public void fetchAndOp(Data data, Data result, Target target, Op op) {
        calls.issue("fetchAndOp", accesses.fetchAndOp(data, result, target, op));
    }

    /** Replaces one element if its bits are those expected, and gives it as it was. */
    public void compareAndSwap(Data replacement, Data expected, Data result, Target target) {
        calls.issue("compareAndSwap", accesses.compareAndSwap(replacement, expected, result, target));
    }

    /** Replaces a long if it is the one expected; waits for that, and returns the long as it was. Needs an epoch. */
    public long compareAndSwap(int rank, long displacement, long expected, long replacement) {
        long[] old = new long[1];
        Access access =
                accesses.compareAndSwap(one(replacement), one(expected), Data.of(old), Target.at(rank, displacement));
        calls.request("compareAndSwap", access).await();
        return old[0];
    }

    /** Adds to a long; waits for that, and returns the long as it was. Needs an epoch. */
    public long fetchAndAdd(int rank, long displacement, long delta) {
        long[] old = new long[1];
        Access access = accesses.fetchAndOp(one(delta), Data.of(old), Target.at(rank, displacement), Op.SUM);
        calls.request("fetchAndAdd", access).await();
        return old[0];
    }

    private static Data one(long value) {
        return Data.of(new long[] {value});
    }

    /** Waits until every rank has called it and all their operations are complete, and opens an epoch to all. Collective. */
    public void fence() {
        calls.fence().await();
    }

    /** As {@link #fence}, but opens no epoch. After a plain fence that no operation follows, any epoch may be opened too. */
    public void closingFence() {
        calls.closingFence().await();
    }

    /**
     * Lets the origins, each of which calls {@link #start}, reach this rank until {@link #awaitOrigins}. Never blocks.
     *
     * @throws AccessException if the group has a rank that the window lacks
     */
    public void post(Group origins) {
        BitSet ranks = accesses.ranks("post", origins, group);
        host().channel().router().progress().passThrough(() -> origin.post(ranks));
    }

    /** Opens an epoch to the targets. Never blocks: operations wait here until their target has posted. */
    public void start(Group targets) {
        origin.start(accesses.ranks("start", targets, group));
    }

    /** Ends the epoch that {@link #start} opened, waiting until each target has posted and applied its operations. */
    public void complete() {
        calls.complete().await();
    }

    /** Ends the epoch that {@link #post} opened, waiting until each origin has completed. An interrupt leaves it open. */
    public void awaitOrigins() {
        end(origin.exposure("awaitOrigins"));
    }

    /** Does what {@link #awaitOrigins} does if that need not wait, and returns whether it did. */
    public boolean testOrigins() {
        Exposure exposure = origin.exposure("testOrigins");
        boolean done = exposure.test();
        if (done) {
            end(exposure);
        }
        return done;
    }

    private void end(Exposure exposure) {
        try {
            exposure.await();
        } finally {
            if (exposure.isDone()) {
                origin.markAwaited(exposure);
            }
        }
    }

    /**
     * Waits for a rank's lock, which is granted in the order of asking, and opens an epoch to that rank. An interrupt
     * withdraws the request.
     *
     * @return a rank that died or closed the window while it held this lock, so that its updates may be half done; normally
     *     empty. The lock is held either way.
     */
    public OptionalInt lock(int rank, LockType type) {
        return calls.lock(rank, type).await().abandonedBy();
    }

    /** As {@link #lock}, shared, for each rank in rank order. It leaves out ranks that are lost. Not collective. */
    public OptionalInt lockAll() {
        return calls.lockAll().await().abandonedBy();
    }

    /** Completes the operations to a rank and releases its lock. */
    public void unlock(int rank) {
        calls.unlock(rank).await();
    }

    /** Completes all operations and releases the locks that {@link #lockAll} took. */
    public void unlockAll() {
        calls.unlockAll().await();
    }

    /** Waits until a locked rank has applied the operations made so far, and their results are here. */
    public void flush(int rank) {
        calls.awaitServing(calls.flush(rank));
    }

    /** As {@link #flush}, for every locked rank. A lost rank fails it once, and only if operations were lost with it. */
    public void flushAll() {
        calls.awaitServing(calls.flushAll());
    }

    /** Waits only until the buffers of the operations to a locked rank are the caller's again, with any results. */
    public void flushLocal(int rank) {
        calls.awaitServing(calls.flushLocal(rank));
    }

    /** As {@link #flushLocal}, for every locked rank. */
    public void flushLocalAll() {
        calls.awaitServing(calls.flushLocalAll());
    }

    /** Orders this thread's own reads and writes of the rank's memory with the operations applied to it. Needs no epoch. */
    public void sync() {
        calls.awaitServing(calls.sync());
    }

    /**
     * Waits until every rank has called it and all operations are complete, and closes the window, even if that fails.
     * Collective. Once it has returned, nothing touches the memory.
     *
     * @throws IllegalStateException if this rank holds a lock, or has an epoch of start or post open
     */
    public void free() {
        calls.free().await();
    }

    /**
     * Leaves the window, without blocking. Operations already made are still applied, and then this rank's locks are
     * released. Its memory is served until every rank has closed the window. Closing the world closes its windows, and
     * closing again does nothing.
     */
    @Override
    public void close() {
        origin.close();
    }

    private Host host() {
        return Facades.inner(this);
    }

    @Override
    public String toString() {
        return "window " + host().channel();
    }
}
