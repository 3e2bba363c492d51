package io.troupe.collectives.io.internal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.collectives.Requests;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.Facades;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.nio.file.OpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The callers' side of a file: it checks a call, fixes its place in the view, and queues it. Its lock is never held long. */
public final class Handle {
    private final OpenFile file;
    private final Worker worker;
    private final Transfers transfers;
    private final Scratch staging = new Scratch();

    private Tiling tiling = Tiling.BYTES;
    private long position;
    /** How often the pointer was set, so that a call corrects it only if no other has moved it since. */
    private long moves;

    private boolean closed;

    Handle(OpenFile file, Worker worker, int stripeBytes) {
        this.file = file;
        this.worker = worker;
        this.transfers = new Transfers(file.storage(), file.ranks().size(), stripeBytes);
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
        Footprint footprint = orRefuse(action, reading ? READ : WRITE, () -> {
            View view = Facades.inner(data);
            if (reading) {
                view.requireWritable();
            }
            return tiling.place(offset, view, reading);
        });
        Payload payload = new Payload(Facades.inner(data), tiling.bigEndian(), staging);
        CompletableFuture<Status> outcome = submit(action, session -> {
            if (action.isCollective()) {
                transfers.together(session, reading, footprint, payload);
            } else {
                transfers.alone(session, reading, footprint, payload);
            }
            return new Status(Status.EMPTY.source(), Status.EMPTY.tag(), payload.transferred(), false);
        });
        return new FileCall(nameOf(action), outcome, payload::withdraw, bytes -> {});
    }

    public synchronized FileCall sync() {
        return inConcert(Action.SYNC, session -> session.attempt(file.storage()::force));
    }

    public synchronized FileCall resize(Action action, long bytes) {
        Storage storage = file.storage();
        Step change = orRefuse(action, WRITE, () -> {
            Tiling.requireFileSize("size", bytes);
            return action == Action.TRUNCATE ? () -> storage.truncate(bytes) : () -> storage.preallocate(bytes);
        });
        return inConcert(action, session -> {
            session.agreeOn("the size", bytes, size -> size);
            session.attemptOnce(change);
        });
    }

    private FileCall inConcert(Action action, Consumer<Session> steps) {
        return new FileCall(nameOf(action), submit(action, session -> {
            steps.accept(session);
            session.agree();
            return Status.EMPTY;
        }));
    }

    public long size() {
        return Worker.await(
                nameOf(Action.SIZE),
                submit(Action.SIZE, session -> {
                    long size = session.attempt(file.storage()::size, 0L);
                    session.endAlone();
                    return size;
                }),
                () -> {});
    }

    public Request request(FileCall call) {
        return Requests.from(file.ranks(), call.outcome());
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
                var unused = worker.submit(false, () -> {
                    file.ranks().refuse(action + ": " + e.getMessage());
                    return Status.EMPTY;
                });
            }
            throw e;
        }
    }

    private synchronized <T> CompletableFuture<T> submit(Action action, Function<Session, T> job) {
        requireOpen(action);
        return worker.submit(action.isCollective(), () -> {
            try {
                return job.apply(new Session(file.ranks(), action, file.name()));
            } catch (TroupeException e) {
                throw e;
            } catch (RuntimeException | Error e) {
                // It left between two agreements, where the other ranks would wait for it.
                file.ranks().revoke();
                throw e;
            }
        });
    }

    public void close() {
        CompletableFuture<Status> closing = closeLater();
        if (!worker.dependsOnPeers()) {
            try {
                // Not interruptible: it is often an interrupt that brings a thread here.
                closing.join();
            } catch (CompletionException e) {
                throw Worker.onThisThread(nameOf(Action.CLOSE), e.getCause() == null ? e : e.getCause());
            }
        }
    }

    synchronized CompletableFuture<Status> closeLater() {
        if (closed) {
            return CompletableFuture.completedFuture(Status.EMPTY);
        }
        CompletableFuture<Status> closing = submit(Action.CLOSE, session -> {
            file.ranks().close();
            session.attempt(file.release());
            session.endAlone();
            return Status.EMPTY;
        });
        closed = true;
        worker.retire();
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
