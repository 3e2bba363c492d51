package io.troupe.runtime.internal.progress;

import io.troupe.runtime.internal.progress.Progress.Outcome;
import io.troupe.runtime.internal.progress.Progress.Parked;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How callers wait: they drive, spinning and then yielding while nothing moves, and at last park and leave the driving
 * to the background thread.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is what lets ranks share a core at speed.
final class Waiters {
    /** A time and not a count: until the JIT has run, spins are slow, and the peer may be waiting for this core. */
    private static final long SPIN_NANOS = 15_000;

    private static final int IDLE_PASSES_PER_CHECK = 16;
    /** A yield that takes between these has let another rank take a turn. It is quicker if nobody wants the core, and a busy thread keeps that for longer. */
    private static final long SHORTEST_TURN_NANOS = 2_000;

    private static final long LONGEST_TURN_NANOS = 500_000;

    private static final long YIELD_NANOS = 2_000_000;
    private static final int BUSY_PASSES_PER_CHECK = 64;

    private final ProgressEngine engine;
    private final Map<Thread, Parked> parked = new ConcurrentHashMap<>();
    private volatile boolean maySpin = true;

    /** A peer seems to share the core, as happens while the JIT has another. It is only a hint, so threads may race for it. */
    private boolean takesTurns;

    Waiters(ProgressEngine engine) {
        this.engine = engine;
    }

    void allowSpinning(boolean allowed) {
        maySpin = allowed;
    }

    void wake() {
        for (Parked waiter : parked.values()) {
            if (waiter.until().isDone() || engine.isShutdown()) {
                LockSupport.unpark(waiter.thread());
            }
        }
    }

    List<Parked> parked() {
        return List.copyOf(parked.values());
    }

    void poll() {
        boolean moved = false;
        if (engine.tryLockAsCaller()) {
            try {
                moved = engine.catchUp();
            } finally {
                engine.background().noteCaller();
                engine.unlockAsCaller();
            }
        }
        if (!moved && !maySpin) {
            Thread.yield();
        }
    }

    Outcome await(@Nullable Runnable start, Awaitable condition, long timeoutNanos) {
        long began = timeoutNanos == Progress.FOREVER ? 0 : System.nanoTime();
        boolean driving = engine.tryLockAsCaller();
        try {
            if (start != null && driving) {
                engine.runInOrder(start);
            } else if (start != null) {
                engine.execute(start);
            }
            int idlePasses = 0;
            int busyPasses = 0;
            long idleSince = 0;
            boolean idle = false;
            // Beside a socket read a yield costs little, and spinning would starve a peer that shares the core.
            boolean spins = maySpin && !engine.pollSet().readsSockets();
            while (true) {
                boolean moved = driving && engine.work();
                if (condition.isDone()) {
                    if (driving) {
                        readIfNobodyHas();
                    }
                    return Outcome.DONE;
                }
                engine.background().noteCaller();
                driving = driving || engine.tryLockAsCaller();
                moved |= driving && engine.readLinks();
                if (moved) {
                    idlePasses = 0;
                    idle = false;
                    if (++busyPasses % BUSY_PASSES_PER_CHECK != 0) {
                        continue;
                    }
                } else if (spins && ++idlePasses % IDLE_PASSES_PER_CHECK != 0) {
                    Thread.onSpinWait();
                    continue;
                }
                long now = System.nanoTime();
                if (!idle) {
                    idleSince = now;
                    idle = !moved;
                }
                if (now - idleSince > YIELD_NANOS || mustStop(driving, now - began, timeoutNanos)) {
                    break;
                }
                if (!moved
                        && (!spins
                                || takesTurns
                                || now - idleSince
                                        >= SPIN_NANOS)) { // A virtual thread that yields may not run again for seconds,
                    // so it must not keep the lock.
                    if (driving) {
                        driving = false;
                        engine.unlockAsCaller();
                    }
                    Thread.yield();
                    if (spins) {
                        long away = System.nanoTime() - now;
                        takesTurns = away > SHORTEST_TURN_NANOS && away < LONGEST_TURN_NANOS;
                    }
                }
            }
        } finally {
            if (driving) {
                engine.unlockAsCaller();
            }
        }
        return park(condition, began, timeoutNanos);
    }

    /** A run of calls that end at once must not keep the links unread. While there is more to read, the background thread may help. */
    private void readIfNobodyHas() {
        if (!engine.background().hasSeenCaller() && !engine.catchUp()) {
            engine.background().noteCaller();
        }
    }

    private boolean mustStop(boolean driving, long waitedNanos, long timeoutNanos) {
        return (timeoutNanos != Progress.FOREVER && waitedNanos >= timeoutNanos)
                || (driving
                        ? engine.driverInterrupted()
                        : Thread.currentThread().isInterrupted());
    }

    private Outcome park(Awaitable condition, long began, long timeoutNanos) {
        Thread self = Thread.currentThread();
        parked.put(self, new Parked(self, condition, System.nanoTime()));
        condition.watch();
        engine.background().summon();
        try {
            while (!condition.isDone()) {
                long left =
                        timeoutNanos == Progress.FOREVER ? timeoutNanos : timeoutNanos - (System.nanoTime() - began);
                if (engine.isShutdown()) {
                    return Outcome.SHUT_DOWN;
                } else if (self.isInterrupted()) {
                    return Outcome.INTERRUPTED;
                } else if (left <= 0) {
                    return Outcome.TIMED_OUT;
                }
                LockSupport.parkNanos(this, left);
            }
            return Outcome.DONE;
        } finally {
            parked.remove(self);
        }
    }
}
