package io.troupe.collectives.internal.engine;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.world.World;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

    private static final Logger LOG = LoggerFactory.getLogger(ScheduleActor.class);

    private final World world;
    private final Channel channel;

    private ScheduleActor(World world, Channel channel) {
        this.world = world;
        this.channel = channel;
    }

    static Behavior<Command> create(World world, Channel channel) {
        return new ScheduleActor(world, channel);
    }

    @Override
    public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
        if (command instanceof Stop) {
            return Behaviors.stopped();
        }
        try {
            handle(command);
        } catch (RuntimeException e) {
            // Stopping would leave every rank's calls waiting.
            LOG.error("The actor of {} threw, so this rank leaves the world", channel, e);
            world.abort("the actor of " + channel + " threw " + e);
        }
        return this;
    }

    private void handle(Command command) {
        if (command instanceof Submission submission) {
            submission.first().start();
            if (submission.second() != null) {
                submission.second().start();
            }
        } else if (command instanceof Run run) {
            run.advance();
        } else {
            channel.close();
        }
    }

    @Override
    public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
        return this;
    }
}
