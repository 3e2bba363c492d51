package io.troupe.runtime.internal.alarm;

import akka.actor.Cancellable;
import akka.actor.DeadLetterSuppression;
import akka.actor.typed.Behavior;
import akka.actor.typed.BehaviorInterceptor;
import akka.actor.typed.PostStop;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * An actor's single timers. Akka's own wrap their message, so one that fires just as its actor stops would be logged by
 * the host as a dead letter. As with those, an alarm that was cancelled or replaced never reaches the actor.
 */
public final class Alarms<T> extends BehaviorInterceptor<T, T> {
    /** A command that is only ever sent by {@link #set}. Equal ones are the same alarm. */
    public interface Alarm extends DeadLetterSuppression {}

    private record Pending(Object instance, Cancellable task) {}

    private final Class<T> commands;
    private final ActorContext<T> context;
    private final Map<Object, Pending> pending = new HashMap<>();

    private Alarms(Class<T> commands, ActorContext<T> context) {
        super(commands);
        this.commands = commands;
        this.context = context;
    }

    public static <T> Behavior<T> with(Class<T> commands, Function<Alarms<T>, Behavior<T>> behavior) {
        return Behaviors.setup(context -> {
            Alarms<T> alarms = new Alarms<>(commands, context);
            return Behaviors.intercept(() -> alarms, behavior.apply(alarms));
        });
    }

    /** Replaces any equal alarm. The instance must be a new one. */
    public void set(Alarm alarm, Duration delay) {
        cancel(alarm);
        pending.put(alarm, new Pending(alarm, context.scheduleOnce(delay, context.getSelf(), commands.cast(alarm))));
    }

    public void cancel(Alarm alarm) {
        Pending cancelled = pending.remove(alarm);
        if (cancelled != null) {
            cancelled.task.cancel();
        }
    }

    public boolean isSet(Alarm alarm) {
        return pending.containsKey(alarm);
    }

    @Override
    public Behavior<T> aroundReceive(TypedActorContext<T> typed, T command, ReceiveTarget<T> target) {
        if (command instanceof Alarm) {
            Pending current = pending.get(command);
            if (current == null || current.instance != command) {
                return Behaviors.same();
            }
            pending.remove(command);
        }
        return target.apply(typed, command);
    }

    @Override
    public Behavior<T> aroundSignal(TypedActorContext<T> typed, Signal signal, SignalTarget<T> target) {
        if (signal instanceof PostStop) {
            pending.values().forEach(alarm -> alarm.task.cancel());
        }
        return target.apply(typed, signal);
    }
}
