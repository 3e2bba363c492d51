package io.troupe.runtime.internal.world;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A child of a rank's actor, which any thread may tell things before it exists. They reach it in order. */
public final class Child<T> {
    private final List<T> early = new ArrayList<>();
    private volatile @Nullable ActorRef<T> actor;

    public void spawn(World world, String kind, Behavior<T> behavior) {
        world.spawn(kind, behavior, this::onReady);
    }

    private synchronized void onReady(ActorRef<T> ready) {
        early.forEach(ready::tell);
        early.clear();
        actor = ready;
    }

    public void tell(T message) {
        ActorRef<T> ready = actor;
        if (ready == null) {
            tellEarly(message);
        } else {
            ready.tell(message);
        }
    }

    private synchronized void tellEarly(T message) {
        ActorRef<T> ready = actor;
        if (ready == null) {
            early.add(message);
        } else {
            ready.tell(message);
        }
    }
}
