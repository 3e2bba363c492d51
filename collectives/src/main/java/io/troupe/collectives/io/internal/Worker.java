package io.troupe.collectives.io.internal;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A file's thread, which runs its calls in order. Being no dispatcher's and no user's, it may block, and is never
 * interrupted. It is not a daemon, so a started write outlives {@code main}; it ends when it has been idle for a moment.
 */
final class Worker {
    private static final long IDLE_MILLIS = 500;

    private final ThreadPoolExecutor executor;
    private final AtomicInteger collectives = new AtomicInteger();

    Worker() {
        executor =
                new ThreadPoolExecutor(0, 1, IDLE_MILLIS, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), job -> {
                    Thread thread = new Thread(job, "troupe-file");
                    thread.setDaemon(false);
                    return thread;
                });
    }

    <T> CompletableFuture<T> submit(boolean collective, Supplier<T> job) {
        int weight = collective ? 1 : 0;
        collectives.addAndGet(weight);
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return job.get();
                    } finally {
                        collectives.addAndGet(-weight);
                    }
                },
                executor);
    }

    /** Whether some job that has not ended needs the other ranks. */
    boolean dependsOnPeers() {
        return collectives.get() > 0;
    }

    /** The jobs given so far still run. */
    void retire() {
        executor.shutdown();
    }

    /** Waits for a job on a user's thread. An interrupt runs {@code abandon} and ends the wait, but not the job. */
    static <T> T await(String call, CompletableFuture<T> outcome, Runnable abandon) {
        try {
            return outcome.get();
        } catch (InterruptedException e) {
            abandon.run();
            Thread.currentThread().interrupt();
            throw new TroupeException(Reason.INTERRUPTED, call + " failed: its thread was interrupted");
        } catch (ExecutionException e) {
            throw onThisThread(call, e.getCause() == null ? e : e.getCause());
        }
    }

    /** A job's failure, with the stack trace of the caller. */
    static TroupeException onThisThread(String call, Throwable thrown) {
        if (thrown instanceof TroupeException known) {
            known.fillInStackTrace();
            return known;
        }
        return new TroupeException(Reason.OTHER, -1, call + " failed: " + thrown, thrown);
    }
}
