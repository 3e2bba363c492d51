package io.troupe.runtime.internal.request;

import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.progress.Awaitable;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.Progress.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call in progress. It ends once, under the progress lock; the methods of {@link Request} are for any thread. One that only the
 * thread that made it has had to do with can be {@linkplain #rearm made again}.
 */
public abstract class Operation implements Request, Awaitable {
    private static final Failure INTERRUPTED = Failure.of(Reason.INTERRUPTED, "its thread was interrupted");
    static final Failure SHUT_DOWN = Failure.of(Reason.CLOSED, "this node's ActorSystem has terminated");

    private static final int DONE = 1;

    /** A thread has parked for it, or may look at it at any later time. */
    private static final int WATCHED = 2;

    private static final AtomicIntegerFieldUpdater<Operation> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Operation.class, "state");

    private final Thread maker = Thread.currentThread();
    private final Progress progress;
    private Status status = Status.EMPTY;
    private @Nullable Failure failure;
    private @Nullable Runnable continuation;
    private boolean ending;
    private boolean endedByMaker;
    private volatile int state;
    private volatile @Nullable CompletableFuture<Status> future;

    protected Operation(Progress progress) {
        this.progress = progress;
    }

    /** The call as a message names it, with its communicator and rank. */
    public abstract String describe();

    /**
     * Under the lock: nobody will wait for this call any longer. It ends without waiting for a peer's program: with
     * {@code why}, or well if it is too late to undo.
     */
    public abstract void abandon(Failure why);

    /** The calls that this one is waiting for, if it is made of others. */
    public List<? extends Operation> parts() {
        return List.of();
    }

    /** Under the lock, just before the call ends: lets go of its buffers and of whatever refers to it. */
    protected void release() {}

    /** Forgets what the last run left behind. Returns false if this sort of call cannot be made again, or something still refers to it. */
    protected boolean reset() {
        return false;
    }

    /** Readies a call that has ended well for another start, which spares a repeated call all its objects. Returns whether it could. */
    public final boolean rearm() {
        if (maker != Thread.currentThread() || state != DONE || !endedByMaker || failure != null) {
            return false;
        }
        boolean rearmed = reset() && STATE.compareAndSet(this, DONE, 0);
        ending = !rearmed;
        return rearmed;
    }

    /** Before a thread waits for the call or tests it. Its maker must not start it again under another. */
    public final void noteUser() {
        if (maker != Thread.currentThread()) {
            watch();
        }
    }

    public final Progress progress() {
        return progress;
    }

    @Override
    public final boolean isDone() {
        return (state & DONE) != 0;
    }

    @Override
    public final void watch() {
        if ((state & WATCHED) == 0) {
            STATE.updateAndGet(this, before -> before | WATCHED);
        }
    }

    /** Once done. */
    public final @Nullable Failure failure() {
        return failure;
    }

    /** Once done. */
    public final Status status() {
        return status;
    }

    /** Sets the one action that runs under the lock when the call ends. A failure then counts as reported. Call it before the start. */
    public final void then(Runnable action) {
        continuation = action;
    }

    public final void complete(Status result) {
        if (!ending) {
            status = result;
            end();
        }
    }

    public final void fail(Failure why) {
        if (!ending) {
            // Several calls may fail for one reason, and the program is told of each by itself.
            failure = why.copy();
            end();
        }
    }

    /** Fails, or with no failure completes. */
    public final void end(@Nullable Failure why) {
        if (why == null) {
            complete(Status.EMPTY);
        } else {
            fail(why);
        }
    }

    private void end() {
        ending = true;
        release();
        // Another thread's stack may still be in the call when its maker sees that it is done.
        endedByMaker = maker == Thread.currentThread();
        if ((STATE.getAndAdd(this, DONE) & WATCHED) != 0) {
            progress.wake();
        }
        CompletableFuture<Status> awaited = future;
        if (awaited != null) {
            markReported();
            progress.callbacks().execute(() -> settle(awaited));
        }
        if (continuation != null) {
            markReported();
            continuation.run();
        }
    }

    private void markReported() {
        if (failure != null) {
            failure.markReported();
        }
    }

    private void settle(CompletableFuture<Status> awaited) {
        if (failure == null) {
            awaited.complete(status);
        } else {
            awaited.completeExceptionally(failure.report(describe()));
        }
    }

    /** A blocking call. Its caller has no request to come back to, so an interrupt abandons it. */
    public final Status runBlocking(@Nullable Runnable start) {
        if (progress.await(start, this, Progress.FOREVER) == Outcome.INTERRUPTED) {
            watch();
            progress.execute(() -> {
                if (!isDone()) {
                    abandon(INTERRUPTED);
                }
            });
            awaitUninterruptibly(progress, this, Progress.FOREVER);
        }
        return result();
    }

    /** Keeps the thread's interrupt flag. */
    public static void awaitUninterruptibly(Progress progress, Awaitable condition, long timeoutNanos) {
        boolean interrupted = Thread.interrupted();
        while (progress.await(null, condition, timeoutNanos) == Outcome.INTERRUPTED) {
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public final Status await() {
        return awaitNanos(Progress.FOREVER);
    }

    @Override
    public final Status await(Duration timeout) {
        return awaitNanos(TimeUnit.NANOSECONDS.convert(timeout));
    }

    private Status awaitNanos(long timeoutNanos) {
        noteUser();
        return switch (isDone() ? Outcome.DONE : progress.await(null, this, timeoutNanos)) {
            case DONE, SHUT_DOWN -> result();
            case INTERRUPTED -> throw stillActive(Reason.INTERRUPTED, "the wait was interrupted");
            case TIMED_OUT -> throw stillActive(Reason.TIMEOUT, "waited " + timeoutNanos / 1_000_000 + " ms");
        };
    }

    private TroupeException stillActive(Reason reason, String why) {
        return new TroupeException(reason, describe() + " is still active: " + why);
    }

    private Status result() {
        Failure why = isDone() ? failure : SHUT_DOWN;
        if (why != null) {
            throw why.report(describe());
        }
        return status;
    }

    @Override
    public final boolean test() {
        noteUser();
        if (!isDone()) {
            progress.poll();
        }
        return isDone();
    }

    @Override
    public void cancel() {}

    @Override
    public final synchronized CompletionStage<Status> toCompletionStage() {
        watch();
        CompletableFuture<Status> awaited = future;
        if (awaited == null) {
            awaited = new CompletableFuture<>();
            future = awaited;
        }
        if (isDone()) {
            settle(awaited);
        }
        return awaited.copy();
    }

    /**
     * The stage of a call that makes something which must be given back. Cancelling it abandons the call, and if that
     * comes too late, {@code undo} gets the result.
     */
    public final <T> CompletionStage<T> stageOf(Supplier<T> result, Consumer<T> undo) {
        return Stages.cancellable(
                toCompletionStage().thenApply(ended -> result.get()),
                () -> progress.execute(() -> {
                    if (!isDone()) {
                        abandon(Failure.of(Reason.INTERRUPTED, "its stage was cancelled"));
                    }
                }),
                undo);
    }
}
