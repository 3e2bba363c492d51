package io.troupe.runtime.internal.cluster.launch;

import akka.actor.Address;
import akka.actor.AddressFromURIString;
import akka.actor.typed.ActorSystem;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.Departure;
import io.troupe.runtime.internal.rank.WorldActor;
import io.troupe.runtime.internal.request.Stages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank on a node that Troupe started, and how it ends with its process. All of the node's Akka threads are daemons.
 */
public final class LaunchedRank {
    private static final Duration LONGEST_DEPARTURE = Duration.ofMillis(1500);

    /** If all ranks exit together, the world ends within this time, and none has to tell all the others. */
    private static final Duration USUAL_ENDING = Duration.ofMillis(200);

    private static final Duration LONGEST_TERMINATION = Duration.ofMillis(500);

    private final JoinedWorld world;
    private final Departure departure;
    private final Runnable afterEnd;
    private final Thread exitHook;
    private final AtomicBoolean stopped = new AtomicBoolean();
    private volatile @Nullable Thread lingering;

    private LaunchedRank(JoinedWorld world, Runnable afterEnd) {
        this.world = world;
        this.departure = world.rank().departure();
        this.afterEnd = afterEnd;
        this.exitHook = new LastShutdownHook(
                () -> !departure.departed().toCompletableFuture().isDone(), this::exit);
        Runtime.getRuntime().addShutdownHook(exitHook);
    }

    /**
     * A rank whose node ends with it. A failure that the program was never told of is then thrown, where a launcher's
     * handler fails the job.
     */
    static LaunchedRank ofProcess(ActorSystem<?> system, JoinedWorld world) {
        return new LaunchedRank(world, () -> {
            system.terminate();
            Stages.awaitAtMost(LONGEST_TERMINATION, system.getWhenTerminated());
            world.rank()
                    .departure()
                    .ended()
                    .toCompletableFuture()
                    .getNow(Optional.empty())
                    .ifPresent(untold -> {
                        throw untold;
                    });
        });
    }

    /** A rank that its node and its process outlive. */
    static LaunchedRank inHost(JoinedWorld world) {
        LaunchedRank rank = new LaunchedRank(world, () -> {});
        rank.departure.ended().thenRun(rank::removeExitHook);
        return rank;
    }

    public JoinedWorld world() {
        return world;
    }

    /** The Akka address of each rank. */
    public List<Address> nodes() {
        Roster roster = world.rank().roster();
        return IntStream.range(0, roster.size())
                .mapToObj(rank -> AddressFromURIString.parse(roster.addressOf(rank)))
                .toList();
    }

    /** Keeps the JVM alive until the world has ended, as the other ranks may still need this one's memory. */
    public void linger() {
        Thread thread = new Thread(
                () -> {
                    departure.ended().toCompletableFuture().join();
                    stop();
                },
                "troupe-linger");
        thread.setDaemon(false);
        lingering = thread;
        thread.start();
    }

    private void exit() {
        if (!departure.isLeaving()) {
            departure.begin(false);
            Stages.awaitAtMost(LONGEST_DEPARTURE, departure.departed());
            Stages.awaitAtMost(USUAL_ENDING, departure.ended());
            world.rank().actor().post(new WorldActor.Leave("its process is exiting", true));
        }
        Stages.awaitAtMost(departure.longestLeaving().plus(LONGEST_TERMINATION), departure.ended());
        stop();
        awaitLingeringThread();
    }

    /** If that thread was the one to stop the rank, it may still be reporting a failure. */
    private void awaitLingeringThread() {
        Thread thread = lingering;
        try {
            if (thread != null) {
                thread.join(LONGEST_TERMINATION.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void stop() {
        if (!stopped.getAndSet(true)) {
            afterEnd.run();
        }
    }

    private void removeExitHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and finds the world ended.
        }
    }
}
