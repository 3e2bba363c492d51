package io.troupe.collectives.internal.engine;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.troupe.runtime.internal.channel.Channel;

/**
 * The actor of a communicator, or of a persistent collective. Its mailbox puts the calls of all threads in one order,
 * and it takes each schedule through its rounds. It is never restarted, as its channel holds the matching state.
 */
final class ScheduleActor extends ExtensibleBehavior<ScheduleActor.Command> {
    /** A {@link Submission} starts a call, and a {@link Run} is ready for its next round. */
    sealed interface Command extends NoSerializationVerificationNeeded, DeadLetterSuppression
            permits Submission, Run, Close, Stop {}

    /** No call follows; those before it go on. */
    record Close() implements Command {}

    /** The last call has ended. */
    record Stop() implements Command {}

    private final Channel channel;

    private ScheduleActor(Channel channel) {
        this.channel = channel;
    }

    static Behavior<Command> create(Channel channel) {
        return new ScheduleActor(channel);
    }

    @Override
    public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
        if (command instanceof Submission submission) {
            submission.first().start();
            if (submission.second() != null) {
                submission.second().start();
            }
        } else if (command instanceof Run run) {
            run.advance();
        } else if (command instanceof Close) {
            channel.close();
        } else {
            return Behaviors.stopped();
        }
        return this;
    }

    @Override
    public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
        return this;
    }
}
