package io.troupe.runtime.internal.cluster.launch;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A shutdown hook that lets the program's own hooks finish first, so that they can still use the world.
 *
 * <p>The JVM neither orders its hooks nor lists them. But one thread starts them all, and then joins them in the same
 * order. So the earlier hooks have ended once that thread waits for this one. The later hooks are the threads that were
 * made before this one was started, and were started after it.
 */
final class LastShutdownHook extends Thread {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /**
     * An earlier hook may be starting a thread that never ends. These pauses let it do so, so that the thread does not pass for a
     * hook. They are counted and not timed, because a throttled container stands still as a whole.
     */
    private static final int SETTLING_POLLS = 20;

    /** If such a thread passes for a hook all the same, the JVM still exits. */
    private static final long LONGEST_LATER_HOOK_NANOS = TimeUnit.MINUTES.toNanos(10);

    /** Two of these hooks must not wait for each other. */
    private static final Set<Long> STARTED = ConcurrentHashMap.newKeySet();

    private final BooleanSupplier worthWaiting;
    private final Runnable action;
    private Runnable awaitOthers = () -> {};

    /** If {@code worthWaiting} is false as the JVM begins to exit, the action runs at once. */
    LastShutdownHook(BooleanSupplier worthWaiting, Runnable action) {
        super("troupe-exit");
        this.worthWaiting = worthWaiting;
        this.action = action;
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // Only the JVM calls it, once.
    public void start() {
        STARTED.add(getId());
        if (worthWaiting.getAsBoolean()) {
            Thread starter = currentThread();
            // Threads are numbered as they are made.
            long firstNewId = new Thread(action).getId();
            for (int poll = 0; poll < SETTLING_POLLS; poll++) {
                LockSupport.parkNanos(POLL_NANOS);
            }
            Set<Long> running = LiveThreads.ids();
            awaitOthers = () -> awaitHooks(starter, id -> id < firstNewId && !running.contains(id));
        }
        super.start();
    }

    @Override
    public void run() {
        awaitOthers.run();
        action.run();
    }

    private void awaitHooks(Thread starter, Predicate<Long> wasUnstarted) {
        // It first waits when it has started them all.
        await(() -> starter.getState() == State.WAITING);
        List<Long> later = LiveThreads.ids().stream()
                .filter(wasUnstarted.and(id -> !STARTED.contains(id)))
                .toList();
        // Once could be chance: the starter may have moved on to another hook at that moment.
        await(() -> IntStream.range(0, 2).allMatch(time -> wakesForThisThread(starter)));
        long began = System.nanoTime();
        await(() -> later.isEmpty()
                || Collections.disjoint(LiveThreads.ids(), later)
                || System.nanoTime() - began > LONGEST_LATER_HOOK_NANOS);
    }

    /** A thread that joins this one waits on its monitor. When notified, it is blocked until that is released. */
    private boolean wakesForThisThread(Thread starter) {
        LockSupport.parkNanos(POLL_NANOS);
        if (starter.getState() != State.WAITING) {
            return false;
        }
        synchronized (this) {
            notifyAll();
            LockSupport.parkNanos(POLL_NANOS);
            return starter.getState() == State.BLOCKED;
        }
    }

    /** Listing many threads is slow, so it rests for longer than each look took. */
    private static void await(BooleanSupplier condition) {
        for (long began = System.nanoTime(); !condition.getAsBoolean(); began = System.nanoTime()) {
            LockSupport.parkNanos(POLL_NANOS + 2 * (System.nanoTime() - began));
        }
    }
}
