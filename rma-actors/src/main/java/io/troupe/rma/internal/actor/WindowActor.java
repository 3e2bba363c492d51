package io.troupe.rma.internal.actor;

import akka.actor.DeadLetterSuppression;
import akka.actor.NoSerializationVerificationNeeded;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.troupe.rma.internal.origin.Lane;
import io.troupe.rma.internal.origin.Origin;
import io.troupe.rma.internal.origin.Wait;
import io.troupe.rma.internal.server.Server;
import io.troupe.rma.internal.transport.Courier;
import io.troupe.rma.internal.transport.Message;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.world.World;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One rank's window. It applies every operation on the rank's memory, the rank's own included, and sends the rank's
 * batches. It is never restarted, as its locks and its peers' types would be lost.
 */
final class WindowActor extends ExtensibleBehavior<WindowActor.Command> {
    sealed interface Command extends NoSerializationVerificationNeeded, DeadLetterSuppression {}

    record Arrived(Message message) implements Command {}

    record Launch(Wait call) implements Command {}

    /** A caller has filled a batch. */
    record Pump(Lane lane) implements Command {}

    /** A member has closed the window, or is {@code gone} altogether. It comes behind that member's messages. */
    record Left(int member, boolean gone) implements Command {}

    /** No call follows; those before it go on. */
    record Close() implements Command {}

    /** Every member has closed, or the channel is broken. */
    record Stop() implements Command {}

    private static final Logger LOG = LoggerFactory.getLogger(WindowActor.class);

    private final World world;
    private final Channel channel;
    private final Courier courier;
    private final Origin origin;
    private final Server server;
    private final Closing closing;

    private WindowActor(World world, Channel channel, Courier courier, Origin origin, Server server) {
        this.world = world;
        this.channel = channel;
        this.courier = courier;
        this.origin = origin;
        this.server = server;
        this.closing = new Closing(channel, courier, origin, server);
    }

    static Behavior<Command> create(World world, Channel channel, Courier courier, Origin origin, Server server) {
        return new WindowActor(world, channel, courier, origin, server);
    }

    @Override
    public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
        if (command instanceof Stop) {
            return Behaviors.stopped();
        }
        try {
            handle(command);
        } catch (RuntimeException e) {
            // A batch may be half applied, and never answered. Stopping would leave every rank's calls waiting.
            LOG.error("The actor of window {} threw, so this rank leaves the world", channel, e);
            world.abort("the actor of window " + channel + " threw " + e);
        }
        return this;
    }

    private void handle(Command command) {
        if (command instanceof Arrived arrived) {
            onMessage(arrived.message);
        } else if (command instanceof Launch launch) {
            launch.call.launch();
        } else if (command instanceof Pump pump) {
            pump.lane.pump();
        } else if (command instanceof Left left) {
            onLeft(left);
        } else {
            closing.close();
        }
    }

    private void onMessage(Message message) {
        int from = message.from();
        switch (message.kind()) {
            case BATCH -> server.onBatch(message);
            case REPLY -> origin.lane(from).onReply(message);
            case REJECTION -> origin.lane(from).onRejection(message);
            case GRANT -> origin.lane(from).onGrant(message.ticket(), message.rank());
            case POST -> origin.lane(from).onPost();
            case LINGER -> closing.onLinger(from);
            case FAREWELL -> closing.onFarewell(from);
        }
        courier.parcels().recycle(message.body());
    }

    private void onLeft(Left left) {
        if (left.gone) {
            closing.onGone(left.member);
        } else {
            closing.onClosed(left.member);
        }
    }

    @Override
    public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
        return this;
    }
}
