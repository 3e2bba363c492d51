package io.troupe.runtime.internal.progress;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How callers wait: they drive, spinning and then yielding while nothing moves, and at last park and leave the driving
 * to the background thread.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is what lets ranks share a core at speed.
public final class Waiters {
    /** As a timeout. */
    public static final long FOREVER = Long.MAX_VALUE;

    private static final int SPINS = 512;
    private static final long YIELD_NANOS = 2_000_000;
    private static final int BUSY_PASSES_PER_CHECK = 64;

    public enum Outcome {
        DONE,
        TIMED_OUT,
        INTERRUPTED,
        SHUT_DOWN
    }

    /** A thread that has waited for long enough to park. */
    public record Parked(Thread thread, BooleanSupplier until, long sinceNanos) {}

    private final Progress progress;
    private final Map<Thread, Parked> parked = new ConcurrentHashMap<>();
    private final AtomicInteger parkedCount = new AtomicInteger();
    private volatile int spins = SPINS;

    Waiters(Progress progress) {
        this.progress = progress;
    }

    /** With more ranks than cores, a spinning waiter would only keep its peer from running. */
    public void allowSpinning(boolean allowed) {
        spins = allowed ? SPINS : 0;
    }

    /** Makes parked waiters look again; whoever makes a condition true calls it afterwards. From any thread. */
    public void wake() {
        if (parkedCount.get() > 0) {
            parked.keySet().forEach(LockSupport::unpark);
        }
    }

    /** From any thread. */
    public List<Parked> parked() {
        return List.copyOf(parked.values());
    }

    /** Drives briefly if the lock is free, and returns the condition. */
    public boolean test(BooleanSupplier done) {
        if (done.getAsBoolean()) {
            return true;
        }
        boolean moved = false;
        if (progress.tryLockAsCaller()) {
            try {
                moved = progress.catchUp();
            } finally {
                progress.background().noteCaller();
                progress.unlockAsCaller();
            }
        }
        if (!moved && spins == 0) {
            Thread.yield();
        }
        return done.getAsBoolean();
    }

    /** Runs {@code start}, under the lock if that is free, and waits until {@code done} holds. */
    public Outcome await(@Nullable Runnable start, BooleanSupplier done, long timeoutNanos) {
        long began = timeoutNanos == FOREVER ? 0 : System.nanoTime();
        boolean driving = progress.tryLockAsCaller();
        try {
            if (start != null) {
                start.run();
            }
            int idlePasses = 0;
            int busyPasses = 0;
            long yieldingSince = 0;
            // Beside a socket read a yield costs little, and spinning would starve a peer that shares the core.
            for (int spinLimit = progress.pollSet().readsSockets() ? 0 : spins; ; ) {
                progress.background().noteCaller();
                boolean moved = driving && progress.work();
                if (done.getAsBoolean()) {
                    return Outcome.DONE;
                }
                driving = driving || progress.tryLockAsCaller();
                moved |= driving && progress.poll();
                if (moved) {
                    idlePasses = 0;
                    if (++busyPasses % BUSY_PASSES_PER_CHECK != 0) {
                        continue;
                    }
                } else if (idlePasses++ < spinLimit) {
                    Thread.onSpinWait();
                    continue;
                }
                long now = System.nanoTime();
                if (idlePasses <= spinLimit + 1) {
                    yieldingSince = now;
                }
                if (now - yieldingSince > YIELD_NANOS || mustStop(driving, now - began, timeoutNanos)) {
                    break;
                }
                if (!moved) {
                    Thread.yield();
                }
            }
        } finally {
            if (driving) {
                progress.unlockAsCaller();
            }
        }
        return park(done, began, timeoutNanos);
    }

    private boolean mustStop(boolean driving, long waitedNanos, long timeoutNanos) {
        return (timeoutNanos != FOREVER && waitedNanos >= timeoutNanos)
                || (driving
                        ? progress.driverInterrupted()
                        : Thread.currentThread().isInterrupted());
    }

    private Outcome park(BooleanSupplier done, long began, long timeoutNanos) {
        Thread self = Thread.currentThread();
        parked.put(self, new Parked(self, done, System.nanoTime()));
        parkedCount.incrementAndGet();
        progress.background().summon();
        try {
            while (!done.getAsBoolean()) {
                long left = timeoutNanos == FOREVER ? FOREVER : timeoutNanos - (System.nanoTime() - began);
                if (self.isInterrupted()) {
                    return Outcome.INTERRUPTED;
                } else if (progress.isShutdown()) {
                    return Outcome.SHUT_DOWN;
                } else if (left <= 0) {
                    return Outcome.TIMED_OUT;
                }
                LockSupport.parkNanos(this, left);
            }
            return Outcome.DONE;
        } finally {
            parkedCount.decrementAndGet();
            parked.remove(self);
        }
    }
}
