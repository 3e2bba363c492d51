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

/** A process that is one rank of a job, and how it ends. All of its Akka threads are daemons. */
public final class LaunchedRank {
    private static final Duration LONGEST_DEPARTURE = Duration.ofMillis(1500);

    /** If all ranks exit together, the world ends within this time, and none has to tell all the others. */
    private static final Duration USUAL_ENDING = Duration.ofMillis(200);

    private static final Duration LONGEST_TERMINATION = Duration.ofMillis(500);

    private final ActorSystem<?> system;
    private final JoinedWorld world;
    private final Departure departure;
    private final AtomicBoolean stopped = new AtomicBoolean();
    private volatile @Nullable Thread lingering;

    LaunchedRank(ActorSystem<?> system, JoinedWorld world) {
        this.system = system;
        this.world = world;
        this.departure = world.rank().departure();
        Runtime.getRuntime()
                .addShutdownHook(new LastShutdownHook(
                        () -> !departure.departed().toCompletableFuture().isDone(), this::exit));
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

    /** A failure that the program was never told of is thrown from here, where a launcher's handler fails the job. */
    private synchronized void stop() {
        if (!stopped.getAndSet(true)) {
            system.terminate();
            Stages.awaitAtMost(LONGEST_TERMINATION, system.getWhenTerminated());
            departure.ended().toCompletableFuture().getNow(Optional.empty()).ifPresent(untold -> {
                throw untold;
            });
        }
    }
}
