package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Sockets;
import io.troupe.runtime.internal.progress.Clock;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One daemon thread that serves sockets, tasks and timers. Only {@link #submit}, {@link #stop} and the clock's methods are thread-safe. */
final class EventLoop implements Clock {
    private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);

    /** A task that waits for its time. */
    final class Timer {
        private final long atNanos;
        private final Runnable task;

        private Timer(long atNanos, Runnable task) {
            this.atNanos = atNanos;
            this.task = task;
        }

        void cancel() {
            timers.remove(this);
        }
    }

    private final Selector selector;
    private final PriorityQueue<Timer> timers = new PriorityQueue<>((a, b) -> Long.signum(a.atNanos - b.atNanos));

    /** Guarded by this, as is {@link #stopping}. */
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    private boolean stopping;

    EventLoop() throws IOException {
        selector = Selector.open();
    }

    void start(String name) {
        Thread thread = new Thread(this::run, name);
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns false if the loop has been stopped, and so will not run the task. */
    synchronized boolean submit(Runnable task) {
        if (!stopping) {
            tasks.add(task);
            selector.wakeup();
        }
        return !stopping;
    }

    /** Runs one last task. The thread ends once no timer is left. */
    synchronized void stop(Runnable last) {
        submit(last);
        stopping = true;
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        submit(() -> after(delay, task));
    }

    Timer after(Duration delay, Runnable task) {
        Timer timer = new Timer(System.nanoTime() + delay.toNanos(), task);
        timers.add(timer);
        return timer;
    }

    SelectionKey register(SelectableChannel channel, int operations, Runnable onReady) throws IOException {
        SelectionKey earlier = channel.keyFor(selector);
        if (earlier != null && !earlier.isValid()) {
            // A cancelled key stays in the way until the next selection.
            selector.selectNow();
        }
        return channel.register(selector, operations, onReady);
    }

    private void run() {
        try {
            while (runTasks()) {
                select();
                runTimers();
            }
        } catch (IOException e) {
            LOG.error("This node can make no more links: its selector failed", e);
        } finally {
            stop(() -> {});
            Sockets.close(selector);
        }
    }

    /** Returns whether to go on. */
    private boolean runTasks() {
        for (Runnable task = nextTask(); task != null; task = nextTask()) {
            guarded(task);
        }
        synchronized (this) {
            return !stopping || !tasks.isEmpty() || !timers.isEmpty();
        }
    }

    private synchronized @Nullable Runnable nextTask() {
        return tasks.poll();
    }

    private void select() throws IOException {
        Timer next = timers.peek();
        selector.select(
                next == null ? 0 : Math.max(1, TimeUnit.NANOSECONDS.toMillis(next.atNanos - System.nanoTime()) + 1));
        SelectionKey[] ready = selector.selectedKeys().toArray(new SelectionKey[0]);
        selector.selectedKeys().clear();
        for (SelectionKey key : ready) {
            if (key.isValid()) {
                guarded((Runnable) key.attachment());
            }
        }
    }

    private void runTimers() {
        long now = System.nanoTime();
        while (!timers.isEmpty() && timers.element().atNanos - now <= 0) {
            guarded(timers.remove().task);
        }
    }

    /** The thread serves every world of the node, so it outlives a fault in one. */
    private static void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            LOG.error("Unexpected failure while making or closing a link", e);
        }
    }
}
