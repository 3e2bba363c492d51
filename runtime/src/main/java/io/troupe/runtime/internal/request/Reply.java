package io.troupe.runtime.internal.request;

import io.troupe.runtime.internal.progress.Awaitable;
import io.troupe.runtime.internal.progress.Progress;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An actor's answer to a caller that must know at once whether its call was accepted. The caller usually runs the actor
 * itself, so asking crosses no thread. It waits for no other rank.
 */
public final class Reply<T> implements Awaitable {
    private final Progress progress;
    private @Nullable T value;
    private @Nullable Throwable refusal;
    private volatile boolean done;
    private volatile boolean watched;

    public Reply(Progress progress) {
        this.progress = progress;
    }

    /** Under the lock. The caller gets what {@code handler} returns or throws. */
    public void answer(Supplier<T> handler) {
        try {
            value = handler.get();
        } catch (RuntimeException refused) {
            refusal = refused;
        } catch (Error broken) {
            // The actor may have stopped half way, so its rank hears of this too.
            refusal = broken;
            throw broken;
        } finally {
            done = true;
            if (watched) {
                progress.wake();
            }
        }
    }

    /** Runs {@code tell} under the lock, and returns the answer. The same thread may then ask again. */
    public T ask(Runnable tell) {
        if (done) {
            refusal = null;
            done = false;
        }
        progress.submit(tell);
        if (!done) {
            Operation.awaitUninterruptibly(progress, this, Progress.FOREVER);
        }
        if (!done) {
            throw Operation.SHUT_DOWN.report("a call");
        } else if (refusal instanceof RuntimeException refused) {
            refused.fillInStackTrace();
            throw refused;
        } else if (refusal instanceof Error broken) {
            throw broken;
        }
        return Objects.requireNonNull(value);
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public void watch() {
        watched = true;
    }
}
