package io.troupe.runtime.internal.progress;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The progress lock of one ActorSystem, and the work that it guards. Whoever holds it is the <em>driver</em>: it runs
 * the queued mailboxes of the ranks' actors and moves frames on the links. A thread that waits for a call drives, so a
 * blocking call crosses no thread; when none does, the background thread takes over. Nobody waits for the lock.
 */
public final class Progress implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Progress.class);
    private static final int TASKS_PER_PASS = 64;
    private static final int CATCH_UP_PASSES = 32;
    private static final AtomicReferenceFieldUpdater<Progress, Thread> DRIVER =
            AtomicReferenceFieldUpdater.newUpdater(Progress.class, Thread.class, "driver");

    private final Queue<Runnable> fromOthers = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<Runnable> fromDriver = new ArrayDeque<>();
    private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
    private final PollSet pollSet = new PollSet();
    private final Waiters waiters = new Waiters(this);
    private final BackgroundDriver background;
    private final ForkJoinPool callbacks;

    private volatile @Nullable Thread driver;
    private volatile boolean shutdown;
    private volatile long coarseNanos = System.nanoTime();
    private boolean passingThrough;
    private boolean swallowedInterrupt;

    private Progress(String systemName) {
        background = new BackgroundDriver(this, systemName + "-troupe-progress");
        int threads = Math.max(4, Runtime.getRuntime().availableProcessors());
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        callbacks = new ForkJoinPool(threads, pool -> callbackThread(pool, systemName, loader), null, true);
    }

    static Progress start(String systemName) {
        Progress progress = new Progress(systemName);
        progress.background.start();
        return progress;
    }

    private static ForkJoinWorkerThread callbackThread(ForkJoinPool pool, String systemName, ClassLoader loader) {
        ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
        thread.setName(systemName + "-troupe-callback");
        thread.setContextClassLoader(loader);
        return thread;
    }

    /** For a system's first actor on this dispatcher, which only the background thread can run. */
    public static Progress current() {
        if (Thread.currentThread() instanceof BackgroundDriver thread) {
            return thread.progress();
        }
        throw new IllegalStateException("troupe.progress-dispatcher.executor must not be changed");
    }

    /** Queues a task to run under the lock. From any thread. */
    @Override
    public void execute(Runnable task) {
        if (isDriver()) {
            fromDriver.add(task);
        } else {
            fromOthers.add(task);
            if (driver == null) {
                background.summon();
            }
        }
    }

    /**
     * Starts a call without waiting. If the lock is free, its first messages leave now; but no link is read, so that no
     * user op runs on this thread.
     */
    public void passThrough(Runnable start) {
        background.shortenNap();
        if (!tryLockAsCaller()) {
            start.run();
            return;
        }
        passingThrough = true;
        try {
            start.run();
            work();
        } finally {
            passingThrough = false;
            unlockAsCaller();
        }
    }

    /** Under the lock. If false, work that involves a user op goes to {@link #defer}. */
    public boolean mayRunUserCode() {
        return !passingThrough;
    }

    /** Under the lock: leaves a task to the next driver that polls. */
    public void defer(Runnable task) {
        deferred.add(task);
    }

    public Waiters waiters() {
        return waiters;
    }

    /** Under the lock. */
    public PollSet pollSet() {
        return pollSet;
    }

    /** Where users' code runs when a call ends: never under the lock. It outlives the system, and idles away. */
    public Executor callbacks() {
        return callbacks;
    }

    /** Under the lock: {@link System#nanoTime} to within a few milliseconds, at almost no cost. */
    public long coarseNanos() {
        return coarseNanos;
    }

    public boolean isDriver() {
        return driver == Thread.currentThread();
    }

    /** The thread that holds the lock, if one does. */
    public @Nullable Thread driver() {
        return driver;
    }

    public boolean isShutdown() {
        return shutdown;
    }

    void tick() {
        coarseNanos = System.nanoTime();
    }

    boolean tryLock() {
        if (driver != null || !DRIVER.compareAndSet(this, null, Thread.currentThread())) {
            return false;
        }
        pollSet.awake();
        return true;
    }

    void unlock() {
        boolean leftOver = !fromDriver.isEmpty();
        driver = null;
        if (leftOver || !fromOthers.isEmpty()) {
            background.summon();
        }
    }

    boolean tryLockAsCaller() {
        if (isDriver()) {
            throw new IllegalStateException("a reduction op may not call Troupe");
        }
        if (!tryLock()) {
            return false;
        }
        if (pollSet.isAsleep()) {
            // What it sleeps on is about to change, and it keeps the coarse clock.
            tick();
            pollSet.wakeSleeper();
        }
        return true;
    }

    void unlockAsCaller() {
        if (swallowedInterrupt) {
            swallowedInterrupt = false;
            Thread.currentThread().interrupt();
        }
        unlock();
    }

    /** Under the lock: whether the driving thread has been interrupted. */
    boolean driverInterrupted() {
        return swallowedInterrupt || Thread.currentThread().isInterrupted();
    }

    /** Runs queued tasks and sends what they produced. Returns whether anything happened. */
    boolean work() {
        int ran = 0;
        while (ran < TASKS_PER_PASS) {
            // Others' tasks go first, as the driver's own can follow one another for long.
            Runnable task = fromOthers.isEmpty() ? fromDriver.poll() : fromOthers.poll();
            if (task == null) {
                break;
            }
            run(task);
            ran++;
        }
        boolean pushed = pollSet.push();
        return pushed || ran > 0;
    }

    /** Reads the links. Returns whether {@link #work} may have something to do. */
    boolean poll() {
        if (!deferred.isEmpty()) {
            fromDriver.addAll(deferred);
            deferred.clear();
        }
        return pollSet.poll() || !fromDriver.isEmpty();
    }

    /** For a driver that will soon leave: goes on while anything moves, within a bound. Returns whether it did. */
    boolean catchUp() {
        int passes = 0;
        while (passes < CATCH_UP_PASSES && pollAndWork()) {
            passes++;
        }
        return passes > 0;
    }

    private boolean pollAndWork() {
        boolean arrived = poll();
        return work() || arrived;
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            // After each message, Akka's mailbox clears a pending interrupt and throws it.
            if (thrown instanceof InterruptedException) {
                swallowedInterrupt = !(Thread.currentThread() instanceof BackgroundDriver);
            } else {
                LOG.error("A task on the progress dispatcher threw", thrown);
            }
        }
    }

    boolean hasForeignTasks() {
        return !fromOthers.isEmpty();
    }

    BackgroundDriver background() {
        return background;
    }

    void shutdown() {
        shutdown = true;
        background.summon();
        waiters.wake();
    }
}
