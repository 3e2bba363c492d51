package io.troupe.rma;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Group;
import io.troupe.collectives.internal.access.Communicators;
import io.troupe.collectives.internal.engine.Creation;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.rma.internal.mapping.Allocation;
import io.troupe.rma.internal.mapping.HostFiles;
import io.troupe.rma.internal.mapping.WindowFile;
import io.troupe.rma.internal.origin.Locking;
import io.troupe.rma.internal.origin.WindowCall;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.server.WindowMemory;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Operation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that each rank of a communicator opens to the others, as in MPI's one-sided communication. One actor at a time
 * applies operations to a rank's memory, so each is atomic element by element, those of one origin apply in order,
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
 * then ended it all the same. An interrupt ends a wait only if that needs another rank's program; the operations before it then go on, and keep their buffers.
 */
public final class Window implements AutoCloseable {
    final WindowHandle handle;

    private final Accesses accesses;

    private final AsyncWindow async;
    private final Group group;
    private final @Nullable Allocation allocated;

    private Window(WindowHandle handle, Group group, @Nullable Allocation allocated) {
        this.handle = handle;
        this.accesses = new Accesses(handle);
        this.async = new AsyncWindow(handle, accesses);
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
        return over(ranks, memory, displacementUnit).get();
    }

    /** As {@link #create(Communicator, Data)}, without blocking. */
    public static CompletionStage<Window> createAsync(Communicator ranks, Data memory) {
        return createAsync(ranks, memory, elementBytes(ranks, memory));
    }

    /** As {@link #create(Communicator, Data, int)}, without blocking. */
    public static CompletionStage<Window> createAsync(Communicator ranks, Data memory, int displacementUnit) {
        return over(ranks, memory, displacementUnit).stage();
    }

    /**
     * As {@link #create(Communicator, Data, int)}, over fresh zeroed memory, which {@link #buffer()} and {@link #memory()}
     * give. If there is room in shared memory, the ranks of a host map each other's, and need no message for an operation.
     * Otherwise it is direct memory, and if this rank runs out of that, the other ranks' calls fail too.
     */
    public static Window allocate(Communicator ranks, long bytes, int displacementUnit) {
        return overFresh(ranks, bytes, displacementUnit, Creation::get);
    }

    /** As {@link #allocate}, without blocking. */
    public static CompletionStage<Window> allocateAsync(Communicator ranks, long bytes, int displacementUnit) {
        return overFresh(ranks, bytes, displacementUnit, Creation::stage);
    }

    /** Makes a window with no memory, to which each rank may {@link #attach} some. Collective. */
    public static Window dynamic(Communicator ranks) {
        return creation(ranks, WindowMemory::dynamic, null, null).get();
    }

    /** As {@link #dynamic}, without blocking. */
    public static CompletionStage<Window> dynamicAsync(Communicator ranks) {
        return creation(ranks, WindowMemory::dynamic, null, null).stage();
    }

    private static int elementBytes(Communicator ranks, Data memory) {
        return Communicators.handleOf(ranks)
                .orRefuse(() -> Internals.of(memory).element().size());
    }

    private static Creation<Window> over(Communicator ranks, Data memory, int unit) {
        return creation(ranks, () -> WindowMemory.fixed(Internals.of(memory), unit), null, null);
    }

    private static <T> T overFresh(Communicator ranks, long bytes, int unit, Function<Creation<Window>, T> start) {
        HostFiles host = new HostFiles(Communicators.handleOf(ranks).channel());
        WindowFile file;
        Allocation memory;
        try {
            file = host.create(bytes);
            memory = file == null ? Allocation.direct(bytes) : file.memory();
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            ranks.refuse("a window of " + bytes + " bytes cannot be allocated: " + e);
            throw e;
        }
        Runnable discard = file == null ? () -> {} : file::unlink;
        try {
            Creation<Window> creation =
                    creation(ranks, () -> WindowMemory.fixed(Internals.of(memory.data()), unit), memory, file);
            creation.then(() -> {
                if (creation.failure() != null) {
                    discard.run();
                    host.removeAbandoned();
                }
            });
            return start.apply(creation);
        } catch (RuntimeException | Error e) {
            discard.run();
            throw e;
        }
    }

    private static Creation<Window> creation(
            Communicator ranks,
            Supplier<WindowMemory> memory,
            @Nullable Allocation allocated,
            @Nullable WindowFile file) {
        Group group = ranks.group();
        return WindowHandle.create(
                Communicators.handleOf(ranks), memory, file, handle -> new Window(handle, group, allocated));
    }

    /** This rank, as in the communicator that made the window. */
    public int rank() {
        return handle.channel.rank();
    }

    /** The window's ranks. */
    public Group group() {
        return group;
    }

    /** The size of a rank's memory; 0 in a dynamic window. */
    public long bytes(int rank) {
        return handle.memoryOf(accesses.rank("bytes", rank)).bytes();
    }

    /** The bytes in one step of a displacement into a rank's memory; 1 in a dynamic window. */
    public int displacementUnit(int rank) {
        return Math.max(
                1, handle.memoryOf(accesses.rank("displacementUnit", rank)).unit());
    }

    /**
     * This rank's memory, as a new direct, little-endian buffer over it.
     *
     * @throws IllegalStateException unless {@link #allocate} made the window, and the memory is under 2 GiB
     */
    public ByteBuffer buffer() {
        List<ByteBuffer> buffers = allocation().buffers();
        if (buffers.size() > 1) {
            throw new IllegalStateException("the memory of " + this + " is too large for one buffer; use memory()");
        }
        return buffers.get(0).duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * This rank's memory of any size, as bytes over which {@link Data#at} lays any type.
     *
     * @throws IllegalStateException unless {@link #allocate} made the window
     */
    public Data memory() {
        return allocation().data();
    }

    private Allocation allocation() {
        if (allocated == null) {
            throw new IllegalStateException(this + " did not allocate its memory");
        }
        return allocated;
    }

    /**
     * Adds contiguous, writable memory to a dynamic window, without blocking. An operation must lie within one such block.
     *
     * @return the address of its first byte, which origins use as a displacement in bytes, and which is never used again
     * @throws IllegalArgumentException if the memory is unfit
     * @throws IllegalStateException if the window is not dynamic
     */
    public long attach(Data memory) {
        return handle.attach(Internals.of(memory));
    }

    /**
     * Takes back attached memory, without blocking. Operations on it must have completed; later ones are refused.
     *
     * @throws IllegalArgumentException unless {@link #attach} returned the address and it is still attached
     * @throws IllegalStateException if the window is not dynamic
     */
    public void detach(long address) {
        handle.detach(address);
    }

    /** The calls that would block, in forms that do not. */
    public AsyncWindow async() {
        return async;
    }

    /** Writes the data to the target, which may have room for more. */
    public void put(Data data, Target target) {
        issue("put", accesses.put(data, target));
    }

    /** Reads the target into data, which may have room for more. */
    public void get(Data into, Target target) {
        issue("get", accesses.get(into, target));
    }

    /** Sets each of the target's elements to {@code element op data}, for any built-in op. */
    public void accumulate(Data data, Target target, Op op) {
        issue("accumulate", accesses.accumulate(data, target, op));
    }

    /** Accumulates, and gives the elements as they were. For {@link Op#NO_OP} the data is ignored. */
    public void getAccumulate(Data data, Data result, Target target, Op op) {
        issue("getAccumulate", accesses.getAccumulate("getAccumulate", data, result, target, op));
    }

    /** As {@link #getAccumulate}, for exactly one element. */
    public void fetchAndOp(Data data, Data result, Target target, Op op) {
        issue("fetchAndOp", accesses.fetchAndOp(data, result, target, op));
    }

    /** Replaces one element if its bits are those expected, and gives it as it was. */
    public void compareAndSwap(Target target, Data expected, Data replacement, Data result) {
        issue("compareAndSwap", accesses.compareAndSwap(expected, replacement, result, target));
    }

    /** Replaces a long if it is the one expected; waits for that, and returns the long as it was. Needs an epoch. */
    public long compareAndSwap(int rank, long displacement, long expected, long replacement) {
        long[] old = new long[1];
        Access access =
                accesses.compareAndSwap(one(expected), one(replacement), Data.of(old), Target.at(rank, displacement));
        awaitServing(async.request("compareAndSwap", access));
        return old[0];
    }

    /** Adds to a long; waits for that, and returns the long as it was. Needs an epoch. */
    public long fetchAndAdd(int rank, long displacement, long delta) {
        long[] old = new long[1];
        Access access = accesses.fetchAndOp(one(delta), Data.of(old), Target.at(rank, displacement), Op.SUM);
        awaitServing(async.request("fetchAndAdd", access));
        return old[0];
    }

    private static Data one(long value) {
        return Data.of(new long[] {value});
    }

    /** Waits until every rank has called it and all their operations are complete, and opens an epoch to all. Collective. */
    public void fence() {
        await(async.fence());
    }

    /** As {@link #fence}, but opens no epoch. After a plain fence that no operation follows, any epoch may be opened too. */
    public void closingFence() {
        await(async.closingFence());
    }

    /**
     * Lets the origins, each of which calls {@link #start}, reach this rank until {@link #awaitOrigins}. Never blocks.
     *
     * @throws AccessException if the group has a rank that the window lacks
     */
    public void post(Group origins) {
        handle.ask(new WindowCall.Post("post", accesses.ranks("post", origins, group)));
    }

    /** Opens an epoch to the targets. Never blocks: operations wait here until their target has posted. */
    public void start(Group targets) {
        handle.ask(new WindowCall.Start("start", accesses.ranks("start", targets, group)));
    }

    /** Ends the epoch that {@link #start} opened, waiting until each target has posted and applied its operations. */
    public void complete() {
        await(async.complete());
    }

    /** Ends the epoch that {@link #post} opened, waiting until each origin has completed. An interrupt leaves it open. */
    public void awaitOrigins() {
        endExposure(handle.ask(new WindowCall.AwaitOrigins("awaitOrigins", false)));
    }

    /** Does what {@link #awaitOrigins} does if that need not wait, and returns whether it did. */
    public boolean testOrigins() {
        Operation exposure = handle.ask(new WindowCall.AwaitOrigins("testOrigins", false));
        boolean done = exposure.test();
        if (done) {
            endExposure(exposure);
        }
        return done;
    }

    private void endExposure(Operation exposure) {
        try {
            exposure.await();
        } catch (TroupeException e) {
            // After an interrupt the program may ask again, even if the exposure has ended since.
            if (e.reason() != Reason.INTERRUPTED) {
                handle.endExposure();
            }
            throw e;
        }
        handle.endExposure();
    }

    /**
     * Waits for a rank's lock, which is granted in the order of asking, and opens an epoch to that rank. An interrupt
     * withdraws the request.
     *
     * @return a rank that died or closed the window while it held this lock, so that its updates may be half done; normally
     *     empty. The lock is held either way.
     */
    public OptionalInt lock(int rank, LockType type) {
        return granted(async.locking(rank, type));
    }

    /** As {@link #lock}, shared, for each rank in rank order. It leaves out ranks that are lost. Not collective. */
    public OptionalInt lockAll() {
        return granted(async.lockingAll());
    }

    /** Completes the operations to a rank and releases its lock. */
    public void unlock(int rank) {
        await(async.unlock(rank));
    }

    /** Completes all operations and releases the locks that {@link #lockAll} took. */
    public void unlockAll() {
        await(async.unlockAll());
    }

    /** Waits until a locked rank has applied the operations made so far, and their results are here. */
    public void flush(int rank) {
        awaitServing(async.flush(rank));
    }

    /** As {@link #flush}, for every locked rank. A lost rank fails it once, and only if operations were lost with it. */
    public void flushAll() {
        awaitServing(async.flushAll());
    }

    /** Waits only until the buffers of the operations to a locked rank are the caller's again, with any results. */
    public void flushLocal(int rank) {
        awaitServing(async.flushLocal(rank));
    }

    /** As {@link #flushLocal}, for every locked rank. */
    public void flushLocalAll() {
        awaitServing(async.flushLocalAll());
    }

    /** Orders this thread's own reads and writes of the rank's memory with the operations applied to it. Needs no epoch. */
    public void sync() {
        awaitServing(async.sync());
    }

    /**
     * Waits until every rank has called it and all operations are complete, and closes the window, even if that fails.
     * Collective. Once it has returned, nothing touches the memory.
     *
     * @throws IllegalStateException if this rank holds a lock, or has an epoch of start or post open
     */
    public void free() {
        await(async.free());
    }

    /**
     * Leaves the window, without blocking. Operations already made are still applied, and then this rank's locks are
     * released. Its memory is served until every rank has closed the window. Closing the world closes its windows, and
     * closing again does nothing.
     */
    @Override
    public void close() {
        handle.close();
    }

    private void issue(String call, @Nullable Access access) {
        if (access != null) {
            await(handle.ask(new WindowCall.Issue(call, access)));
        }
    }

    private static void await(Request call) {
        if (((Operation) call).isDone()) {
            call.await();
        } else {
            ((Operation) call).runBlocking(null);
        }
    }

    /**
     * For a call that programs repeat while they watch their own memory. With nothing to wait for it would read no link,
     * and the background thread stands aside for so busy a caller. So it serves the other ranks once itself.
     */
    private void awaitServing(Request call) {
        if (((Operation) call).isDone()) {
            handle.progress().poll();
        }
        await(call);
    }

    private static OptionalInt granted(Locking locking) {
        await(locking);
        return locking.abandonedBy();
    }

    @Override
    public String toString() {
        return "window " + handle.channel;
    }
}
