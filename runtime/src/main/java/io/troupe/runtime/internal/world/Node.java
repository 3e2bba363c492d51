package io.troupe.runtime.internal.world;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.DispatcherSelector;
import io.troupe.runtime.internal.connect.Connector;
import io.troupe.runtime.internal.progress.Progress;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Endpoint;
import io.troupe.runtime.internal.roster.Roster;
import io.troupe.runtime.internal.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The data plane of one ActorSystem: the progress engine and the listening port that its worlds share. */
public final class Node {
    private final ActorSystem<?> system;
    private final Settings settings;
    private final Connector connector;
    private final CompletableFuture<Progress> progress = new CompletableFuture<>();
    private final Set<World> worlds = ConcurrentHashMap.newKeySet();
    private final AtomicLong actorNames = new AtomicLong();
    private final ActorRef<Spawner.Command> actor;

    private Node(ActorSystem<?> system, Settings settings) {
        this.system = system;
        this.settings = settings;
        this.connector = Connector.start(system);
        this.actor = system.systemActorOf(
                Spawner.create(() -> progress.complete(Progress.current()), connector::close),
                "troupe-ranks",
                DispatcherSelector.fromConfig("troupe.progress-dispatcher"));
    }

    public static Node start(ActorSystem<?> system, Settings settings) {
        return new Node(system, settings);
    }

    public Endpoint endpoint() {
        return connector.endpoint();
    }

    /** Those that have not ended. */
    public List<World> worlds() {
        return List.copyOf(worlds);
    }

    /** The stage completes off the progress lock. */
    public CompletionStage<World> open(Roster roster, int rank, ControlPlane control) {
        return progress.thenCompose(engine -> {
            World world = new World(this, engine, roster, rank, control);
            CompletableFuture<World> opened = new CompletableFuture<>();
            actor.tell(new Spawner.Spawn<>(actorName("rank"), Spawner.create(() -> {}, world::onActorStopped), ref -> {
                worlds.add(world);
                adjustSpinning(engine);
                world.onActorReady(ref);
                engine.callbacks().execute(() -> opened.complete(world));
            }));
            return opened;
        });
    }

    void onEnded(World world) {
        worlds.remove(world);
        adjustSpinning(world.progress());
    }

    private void adjustSpinning(Progress engine) {
        long ranksHere = worlds.stream()
                .flatMap(world -> world.roster().members().stream())
                .filter(member -> member.endpoint().hostId().equals(endpoint().hostId()))
                .distinct()
                .count();
        engine.waiters()
                .allowSpinning(
                        switch (settings.spin()) {
                            case ON -> true;
                            case OFF -> false;
                            case AUTO -> ranksHere <= Runtime.getRuntime().availableProcessors();
                        });
    }

    String actorName(String kind) {
        return kind + "-" + actorNames.incrementAndGet();
    }

    ActorSystem<?> system() {
        return system;
    }

    Settings settings() {
        return settings;
    }

    Connector connector() {
        return connector;
    }
}
