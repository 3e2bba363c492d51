package io.troupe.runtime.internal.request;

import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.progress.Waiters;
import io.troupe.runtime.internal.progress.Waiters.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A call in progress. It ends once, under the progress lock; the methods of {@link Request} are for any thread. */
public abstract class Operation implements Request, BooleanSupplier {
    private static final Failure INTERRUPTED = Failure.of(Reason.INTERRUPTED, "its thread was interrupted");
    private static final Failure SHUT_DOWN = Failure.of(Reason.CLOSED, "this node's ActorSystem has terminated");

    private final Progress progress;
    private Status status = Status.EMPTY;
    private @Nullable Failure failure;
    private @Nullable Runnable continuation;
    private volatile boolean done;
    private volatile @Nullable CompletableFuture<Status> future;

    protected Operation(Progress progress) {
        this.progress = progress;
    }

    /** The call as a message names it, with its communicator and rank. */
    public abstract String describe();

    /** Under the lock: ends the call with a failure of this rank's own making, telling any peer that must know. */
    public void abandon(Failure why) {
        fail(why);
    }

    /** Under the lock, just before the call ends: lets go of its buffers and of whatever refers to it. */
    protected void release() {}

    public final Progress progress() {
        return progress;
    }

    public final boolean isDone() {
        return done;
    }

    /** The same as {@link #isDone}, so that waiting needs no lambda. */
    @Override
    public final boolean getAsBoolean() {
        return done;
    }

    /** Once done. */
    public final @Nullable Failure failure() {
        return failure;
    }

    /** Once done. */
    public final Status status() {
        return status;
    }

    /** Sets the one action that runs under the lock when the call ends. Before the call is started. */
    public final void then(Runnable action) {
        continuation = action;
    }

    public final void complete(Status result) {
        if (!done) {
            status = result;
            end();
        }
    }

    public final void fail(Failure why) {
        if (!done) {
            failure = why;
            end();
        }
    }

    private void end() {
        release();
        done = true;
        progress.waiters().wake();
        CompletableFuture<Status> awaited = future;
        if (awaited != null) {
            progress.callbacks().execute(() -> settle(awaited));
        }
        if (continuation != null) {
            continuation.run();
        }
    }

    private void settle(CompletableFuture<Status> awaited) {
        if (failure == null) {
            awaited.complete(status);
        } else {
            awaited.completeExceptionally(failure.in(describe()));
        }
    }

    /** A blocking call. Its caller has no request to come back to, so an interrupt abandons it. */
    public final Status runBlocking(Runnable start) {
        if (progress.waiters().await(start, this, Waiters.FOREVER) == Outcome.INTERRUPTED) {
            progress.execute(() -> {
                if (!done) {
                    abandon(INTERRUPTED);
                }
            });
            do {
                Thread.interrupted();
            } while (progress.waiters().await(null, this, Waiters.FOREVER) == Outcome.INTERRUPTED);
            Thread.currentThread().interrupt();
        }
        return result();
    }

    @Override
    public final Status await() {
        return awaitNanos(Waiters.FOREVER);
    }

    @Override
    public final Status await(Duration timeout) {
        return awaitNanos(TimeUnit.NANOSECONDS.convert(timeout));
    }

    private Status awaitNanos(long timeoutNanos) {
        return switch (done ? Outcome.DONE : progress.waiters().await(null, this, timeoutNanos)) {
            case DONE, SHUT_DOWN -> result();
            case INTERRUPTED -> throw stillActive(Reason.INTERRUPTED, "the wait was interrupted");
            case TIMED_OUT -> throw stillActive(Reason.TIMEOUT, "waited " + timeoutNanos / 1_000_000 + " ms");
        };
    }

    private TroupeException stillActive(Reason reason, String why) {
        return new TroupeException(reason, describe() + " is still active: " + why);
    }

    private Status result() {
        Failure why = done ? failure : SHUT_DOWN;
        if (why != null) {
            throw why.in(describe());
        }
        return status;
    }

    @Override
    public final boolean test() {
        return progress.waiters().test(this);
    }

    @Override
    public void cancel() {}

    @Override
    public final synchronized CompletionStage<Status> toCompletionStage() {
        CompletableFuture<Status> awaited = future;
        if (awaited == null) {
            awaited = new CompletableFuture<>();
            future = awaited;
        }
        if (done) {
            settle(awaited);
        }
        return awaited.copy();
    }
}
