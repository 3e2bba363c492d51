package io.troupe.runtime.internal.world;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.Terminated;
import akka.actor.typed.javadsl.AbstractBehavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import akka.actor.typed.javadsl.Receive;
import java.util.function.Consumer;

/**
 * The actor of a node, and of each rank on it: the parent of the actors that do the work. A child is ready as soon as it
 * is spawned, which a top-level actor is not.
 */
final class Spawner extends AbstractBehavior<Spawner.Command> {
    sealed interface Command extends NoSerializationVerificationNeeded, DeadLetterSuppression {}

    record Spawn<T>(String name, Behavior<T> behavior, Consumer<ActorRef<T>> onReady) implements Command {}

    /** Stops it once its children have stopped, so that no call is left in a mailbox. */
    record Retire() implements Command {}

    private final Runnable onStop;
    private int children;
    private boolean retiring;

    private Spawner(ActorContext<Command> context, Runnable onStop) {
        super(context);
        this.onStop = onStop;
    }

    static Behavior<Command> create(Runnable onStart, Runnable onStop) {
        return Behaviors.setup(context -> {
            onStart.run();
            return new Spawner(context, onStop);
        });
    }

    @Override
    public Receive<Command> createReceive() {
        return newReceiveBuilder()
                .onMessage(Spawn.class, this::onSpawn)
                .onMessage(Retire.class, retire -> onRetire())
                .onSignal(Terminated.class, terminated -> onChildStopped())
                .onSignal(PostStop.class, stopped -> onStopped())
                .build();
    }

    private Behavior<Command> onSpawn(Spawn<?> spawn) {
        start(spawn);
        return this;
    }

    private <T> void start(Spawn<T> spawn) {
        ActorRef<T> child = getContext().spawn(spawn.behavior(), spawn.name(), DispatcherSelector.sameAsParent());
        getContext().watch(child);
        children++;
        spawn.onReady().accept(child);
    }

    private Behavior<Command> onRetire() {
        retiring = true;
        return children == 0 ? Behaviors.stopped() : this;
    }

    private Behavior<Command> onChildStopped() {
        return --children == 0 && retiring ? Behaviors.stopped() : this;
    }

    private Behavior<Command> onStopped() {
        onStop.run();
        return this;
    }
}
