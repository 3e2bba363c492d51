package io.troupe.runtime.internal.world;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import java.util.function.Consumer;

/**
 * The actor of a node, and of each rank on it: the parent of the actors that do the work. A child is ready as soon as it
 * is spawned, which a top-level actor is not, and it goes when its rank does.
 */
final class Spawner {
    sealed interface Command extends NoSerializationVerificationNeeded, DeadLetterSuppression {}

    record Spawn<T>(String name, Behavior<T> behavior, Consumer<ActorRef<T>> onReady) implements Command {}

    record Stop() implements Command {}

    private Spawner() {}

    static Behavior<Command> create(Runnable onStart, Runnable onStop) {
        return Behaviors.setup(context -> {
            onStart.run();
            return serving(context, onStop);
        });
    }

    private static Behavior<Command> serving(ActorContext<Command> context, Runnable onStop) {
        return Behaviors.receive(
                (unused, command) -> command instanceof Spawn<?> spawn ? onSpawn(context, spawn) : Behaviors.stopped(),
                (unused, signal) -> {
                    if (signal instanceof PostStop) {
                        onStop.run();
                    }
                    return Behaviors.same();
                });
    }

    private static <T> Behavior<Command> onSpawn(ActorContext<Command> context, Spawn<T> spawn) {
        spawn.onReady().accept(context.spawn(spawn.behavior(), spawn.name(), DispatcherSelector.sameAsParent()));
        return Behaviors.same();
    }
}
