package io.troupe.runtime.internal.cluster;

import akka.Done;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.DispatcherSelector;
import io.troupe.runtime.TroupeException.Reason;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The way into the control plane of a cluster node. An ActorSystem may start only one. Any thread may call. */
public final class Worlds {
    /** Less than the 5 s that Akka allows a phase of its shutdown. */
    private static final long FAREWELL_MILLIS = 3000;

    private final ActorRef<Registrar.Command> registrar;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Set<Registrar.Join> pending = ConcurrentHashMap.newKeySet();

    private Worlds(ActorSystem<?> system) {
        registrar = system.systemActorOf(
                Registrar.create(LocalNode.start(system), stopped),
                LocalNode.REGISTRAR,
                DispatcherSelector.fromConfig("troupe.control-dispatcher"));
    }

    /**
     * Checks the settings, and starts the data plane and the control actors.
     *
     * @throws IllegalStateException if the system is not a cluster node
     */
    public static Worlds start(ActorSystem<?> system) {
        if (!system.classicSystem().settings().HasCluster()) {
            throw new IllegalStateException("Troupe needs a cluster node, with akka.actor.provider = cluster");
        }
        Worlds worlds = new Worlds(system);
        var unused = worlds.stopped.thenRun(worlds::failPending);
        // The host's own requests have finished by this phase, and remoting still works.
        CoordinatedShutdown.get(system).addTask(CoordinatedShutdown.PhaseServiceStop(), "troupe", worlds::quit);
        return worlds;
    }

    /** The stage completes on the control dispatcher, so what depends on it must not block. */
    public CompletableFuture<Seat> join(JoinRequest request) {
        CompletableFuture<Seat> result = new CompletableFuture<>();
        Registrar.Join join = new Registrar.Join(request, result);
        pending.add(join);
        var unused = result.whenComplete((seat, failure) -> pending.remove(join));
        registrar.tell(join);
        if (stopped.isDone()) {
            failPending();
        }
        return result;
    }

    private CompletionStage<Done> quit() {
        CompletableFuture<Void> told = new CompletableFuture<>();
        registrar.tell(new Registrar.Quit("this node is shutting down", told));
        return told.thenApply(all -> Done.done())
                .completeOnTimeout(Done.done(), FAREWELL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void failPending() {
        pending.forEach(join -> join.result()
                .completeExceptionally(
                        join.request().failure(Reason.CLOSED, "this node's ActorSystem has terminated")));
    }
}
