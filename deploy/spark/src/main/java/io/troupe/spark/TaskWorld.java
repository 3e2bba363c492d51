package io.troupe.spark;

import com.typesafe.config.Config;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The world of one task, which ends with it. Spark kills a task by setting a flag, and by default does not interrupt it.
 * So a thread of this class connects while the task's thread watches that flag, and then they change places.
 */
final class TaskWorld {
    private static final long LONGEST_POLL_MILLIS = 100;

    /** Long enough for the driver to hear of the task that failed first, and to kill this one. */
    private static final long YIELD_MILLIS = 2000;

    private static final Set<Reason> CAUSED_BY_OTHERS =
            EnumSet.of(Reason.RANK_LOST, Reason.RANK_LEFT, Reason.PEER_FAILED, Reason.REVOKED, Reason.CLOSED);

    private final BarrierTaskContext task;
    private final BarrierExchange exchange;
    private final CompletableFuture<Communicator> world = new CompletableFuture<>();
    private final CountDownLatch over = new CountDownLatch(1);

    private TaskWorld(BarrierTaskContext task) {
        this.task = task;
        this.exchange = new BarrierExchange(task);
    }

    /** On the task's thread, whose class loader the world's objects get. */
    static TaskWorld connect(BarrierTaskContext task, SparkSettings settings) throws Exception {
        Config config = settings.onExecutor(
                SparkEnv.get().blockManager().blockManagerId().host());
        TaskWorld opened = new TaskWorld(task);
        Thread thread = new Thread(() -> opened.connectAndWatch(config), "troupe-task-" + task.taskAttemptId());
        thread.setDaemon(true);
        thread.start();
        try {
            opened.awaitWorld();
        } catch (InterruptedException | TaskKilledException killed) {
            if (!opened.world.cancel(false) && !opened.world.isCompletedExceptionally()) {
                opened.close();
            }
            thread.interrupt();
            throw killed;
        }
        task.addTaskCompletionListener((TaskCompletionListener) ended -> opened.close());
        return opened;
    }

    Communicator communicator() {
        return world.join();
    }

    /** Throws if a call went wrong and the program was never told. */
    void close() {
        if (over.getCount() > 0) {
            over.countDown();
            communicator().close();
        }
    }

    /**
     * The job's error is that of the first task to fail. If this one only suffers from another's failure, it lets that
     * one be first.
     */
    void yieldToCauseOf(TroupeException failure) {
        try {
            for (long waited = 0;
                    CAUSED_BY_OTHERS.contains(failure.reason()) && waited < YIELD_MILLIS && !task.isInterrupted();
                    waited += LONGEST_POLL_MILLIS) {
                Thread.sleep(LONGEST_POLL_MILLIS);
            }
        } catch (InterruptedException killed) {
            Thread.currentThread().interrupt();
        }
        task.killTaskIfInterrupted();
    }

    private void awaitWorld() throws Exception {
        for (long poll = 0; ; poll++) {
            try {
                // Most worlds form in milliseconds, but a task may also wait long for a slower one.
                world.get(Math.min(2 + poll / 16, LONGEST_POLL_MILLIS), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException notYet) {
                task.killTaskIfInterrupted();
                exchange.hurry();
            } catch (ExecutionException failed) {
                throw failed.getCause() instanceof Exception cause ? cause : failed;
            }
        }
    }

    private void connectAndWatch(Config config) {
        Communicator connected;
        try {
            connected = Troupe.connect(task.partitionId(), task.numPartitions(), exchange, config);
        } catch (Throwable failure) {
            world.completeExceptionally(failure);
            return;
        }
        if (!world.complete(connected) || isKilledBeforeItEnds()) {
            // Revoking ends the calls that are under way, and closing tells the communicators that were made of it.
            connected.revoke();
            var unused = connected.closeAsync();
        }
    }

    private boolean isKilledBeforeItEnds() {
        try {
            while (!over.await(LONGEST_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                if (task.isInterrupted()) {
                    return true;
                }
            }
        } catch (InterruptedException closedByTheTask) {
            // Only a task that has closed the world interrupts this thread now.
        }
        return false;
    }
}
