package io.troupe.collectives.io.internal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.internal.access.Communicators;
import io.troupe.collectives.internal.call.Checks;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.StageOperation;
import java.nio.file.OpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The callers' side of a file: it checks a call, fixes its place in the view, and queues it. Its lock is never held long. */
public final class FileHandle {
    private final OpenFile file;
    private final Worker worker;
    private final LocalRank rank;
    private final Transfers inOrder;
    private final Transfers aside;

    private Tiling tiling = Tiling.BYTES;
    private long position;
    /** How often the pointer was set, so that a call corrects it only if no other has moved it since. */
    private long moves;

    private boolean closed;

    FileHandle(OpenFile file, Worker worker, int stripeBytes) {
        this.file = file;
        this.worker = worker;
        this.inOrder = new Transfers(file.storage(), file.ranks().size(), stripeBytes);
        this.aside = new Transfers(file.storage(), 0, stripeBytes);
        CommunicatorHandle ranks = Communicators.handleOf(file.ranks());
        this.rank = ranks.rank();
        ranks.onDeparture(() -> {
            // The calls that were made before the world closed still need the other ranks.
            Runnable ended = worker.hasCollective() ? failUnlessEnded() : () -> {};
            afterEarlierCalls(() -> {
                ended.run();
                ranks.close();
            });
        });
    }

    /** Fails the job if the rank leaves its world before the result has been run. */
    private Runnable failUnlessEnded() {
        Failure unfinished = Failure.of(Reason.IO, "this rank left the world before the calls on the file had ended");
        rank.unreported().addUnlessWithdrawn(nameOf(Action.CLOSE), unfinished);
        return unfinished::markReported;
    }

    public synchronized void setTiling(Tiling next) {
        requireOpen("setView");
        tiling = next;
        moveTo(0);
    }

    public synchronized long position() {
        return position;
    }

    public synchronized void seek(long offset) {
        requireOpen("seek");
        tiling.byteOffset(offset);
        moveTo(offset);
    }

    private long moveTo(long offset) {
        position = offset;
        return ++moves;
    }

    public synchronized FileCall transfer(Action action, Data data) {
        long from = position;
        long unit = tiling.unit().size();
        FileCall call = transferAt(action, from, data);
        long move = moveTo(from + data.bytes() / unit);
        return new FileCall(call.name(), call.outcome(), call.withdraw(), bytes -> settle(move, from + bytes / unit));
    }

    private synchronized void settle(long move, long offset) {
        if (moves == move) {
            position = offset;
        }
    }

    public synchronized FileCall transferAt(Action action, long offset, Data data) {
        boolean reading = action.reads();
        Footprint footprint = orRefuse(
                action,
                reading ? READ : WRITE,
                () -> tiling.place(offset, reading ? Checks.target(data) : Checks.source(data), reading));
        Worker.Job job = new Worker.Job(action, footprint);
        boolean goesAside = worker.goesAside(job);
        Transfers transfers = goesAside ? aside : inOrder;
        Payload payload = new Payload(Internals.of(data), tiling.bigEndian(), transfers.staging);
        CompletableFuture<Status> outcome = submit(job, goesAside, steps -> {
            if (action.isCollective()) {
                transfers.together(steps, reading, footprint, payload);
            } else {
                transfers.alone(steps, reading, footprint, payload);
            }
            return new Status(Status.EMPTY.source(), Status.EMPTY.tag(), payload.transferred(), false);
        });
        return new FileCall(nameOf(action), outcome, payload::withdraw, bytes -> {});
    }

    public synchronized FileCall sync() {
        return inConcert(Action.SYNC, steps -> steps.attempt(file.storage()::force));
    }

    public synchronized FileCall resize(Action action, long bytes) {
        Storage storage = file.storage();
        LocalStep change = orRefuse(action, WRITE, () -> {
            Tiling.requireFileSize("size", bytes);
            return action == Action.TRUNCATE ? () -> storage.truncate(bytes) : () -> storage.preallocate(bytes);
        });
        return inConcert(action, steps -> {
            steps.agreeOn("the size", bytes, size -> size);
            steps.attemptOnce(change);
        });
    }

    private FileCall inConcert(Action action, Consumer<CollectiveSteps> work) {
        return new FileCall(nameOf(action), submit(new Worker.Job(action, null), false, steps -> {
            work.accept(steps);
            steps.agree();
            return Status.EMPTY;
        }));
    }

    public long size() {
        return Worker.await(nameOf(Action.SIZE), askSize(), () -> {});
    }

    private synchronized CompletableFuture<Long> askSize() {
        Worker.Job job = new Worker.Job(Action.SIZE, null);
        boolean goesAside = worker.goesAside(job);
        long promised = goesAside ? worker.pendingEnd() : 0;
        return submit(job, goesAside, steps -> {
            long size = steps.attempt(file.storage()::size, 0L);
            steps.endAlone();
            return Math.max(size, promised);
        });
    }

    /** If it fails and nobody asks it, closing the world throws. */
    public Request request(FileCall call) {
        return StageOperation.of(
                rank.progress(),
                () -> "a request on " + file.ranks(),
                call.outcome(),
                failure -> rank.unreported().add(call.name(), failure));
    }

    /** Checks a call's arguments. A collective that they stop still takes its turn, and fails the other ranks' call. */
    private <T> T orRefuse(Action action, OpenOption needed, Supplier<T> checks) {
        requireOpen(action);
        try {
            if (!file.mode().has(needed)) {
                throw new IllegalStateException(nameOf(action) + " needs " + needed + ", but it has " + file.mode());
            }
            return checks.get();
        } catch (RuntimeException e) {
            if (action.isCollective()) {
                afterEarlierCalls(() -> file.ranks().refuse(action + ": " + e.getMessage()));
            }
            throw e;
        }
    }

    private void afterEarlierCalls(Runnable action) {
        var unused = worker.submit(new Worker.Job(Action.CLOSE, null), () -> {
            action.run();
            return Status.EMPTY;
        });
    }

    private synchronized <T> CompletableFuture<T> submit(
            Worker.Job job, boolean goesAside, Function<CollectiveSteps, T> work) {
        requireOpen(job.action());
        Supplier<T> guarded = () -> {
            try {
                return work.apply(new CollectiveSteps(file.ranks(), job.action(), file.name(), worker::onAllEntered));
            } catch (TroupeException e) {
                throw e;
            } catch (RuntimeException | Error e) {
                // It left between two agreements, where the other ranks would wait for it.
                file.ranks().revoke();
                throw e;
            }
        };
        return goesAside ? worker.submitAside(guarded) : worker.submit(job, guarded);
    }

    public void close() {
        CompletableFuture<Status> closing = closeLater();
        if (worker.awaitUnlessHeldUp(closing)) {
            Worker.join(nameOf(Action.CLOSE), closing);
        } else {
            Runnable ended = failUnlessEnded();
            request(new FileCall(nameOf(Action.CLOSE), closing.whenComplete((status, failure) -> ended.run())));
        }
    }

    private synchronized CompletableFuture<Status> closeLater() {
        if (closed) {
            return CompletableFuture.completedFuture(Status.EMPTY);
        }
        CompletableFuture<Status> closing = submit(new Worker.Job(Action.CLOSE, null), false, steps -> {
            steps.attempt(file.release());
            steps.endAlone();
            return Status.EMPTY;
        });
        afterEarlierCalls(file.ranks()::close);
        closed = true;

        return closing;
    }

    private void requireOpen(Object call) {
        if (closed) {
            throw new TroupeException(Reason.CLOSED, nameOf(call) + " failed: it was closed on this rank");
        }
    }

    private String nameOf(Object call) {
        return call + " of " + file.name();
    }

    @Override
    public String toString() {
        return file.name();
    }
}
