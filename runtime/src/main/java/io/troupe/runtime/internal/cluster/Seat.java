package io.troupe.runtime.internal.cluster;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import io.troupe.runtime.internal.world.World;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** This node's place in a world whose ranks have all opened. Any thread may call. */
public final class Seat {
    private final World world;
    private final List<Address> nodes;
    private final ActorRef<WorldActor.Command> actor;
    private final CompletableFuture<Void> stopped;

    Seat(World world, List<Address> nodes, ActorRef<WorldActor.Command> actor, CompletableFuture<Void> stopped) {
        this.world = world;
        this.nodes = nodes;
        this.actor = actor;
        this.stopped = stopped;
    }

    public World world() {
        return world;
    }

    /** The Akka address of each rank. */
    public List<Address> nodes() {
        return nodes;
    }

    /** Tells the other ranks that this process is ending on purpose, so that they down it once it is unreachable. */
    public void announceExit() {
        actor.tell(new WorldActor.AnnounceExit());
    }

    /** Completes when every rank that can still answer has acknowledged all that was sent to it through the cluster. */
    public CompletableFuture<Object> flush() {
        CompletableFuture<Void> flushed = new CompletableFuture<>();
        actor.tell(new WorldActor.Flush(flushed));
        return CompletableFuture.anyOf(flushed, stopped);
    }
}
