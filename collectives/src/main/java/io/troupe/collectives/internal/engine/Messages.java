package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Checks;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.Probe;
import io.troupe.runtime.internal.channel.Receive;
import io.troupe.runtime.internal.channel.Seeker;
import io.troupe.runtime.internal.channel.Send;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Promise;
import java.util.function.Supplier;

/** Checks the arguments of point-to-point calls. Each gives a supplier, as a persistent request starts many times. */
public final class Messages {
    private Messages() {}

    public static Supplier<Submission> send(Engine engine, Data data, int destination, int tag, boolean synchronous) {
        Channel channel = engine.channel();
        View from = Checks.source(data);
        checkDestination(channel, destination, tag);
        return () -> new Submission(engine, new Send(channel, destination, tag, from, synchronous));
    }

    public static Supplier<Submission> receive(Engine engine, Data data, int source, int tag) {
        Channel channel = engine.channel();
        View into = Checks.target(data);
        checkSource(channel, source, tag);
        return () -> new Submission(engine, new Receive(channel, source, tag, into, null));
    }

    public static Supplier<Submission> sendReceive(
            Engine engine, Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        Channel channel = engine.channel();
        View from = Checks.source(send);
        View into = Checks.target(receive);
        checkDestination(channel, destination, sendTag);
        checkSource(channel, source, receiveTag);
        if (destination != Seeker.NO_RANK && source != Seeker.NO_RANK) {
            Checks.apart(from, into);
        }
        return () -> both(
                engine,
                new Receive(channel, source, receiveTag, into, null),
                new Send(channel, destination, sendTag, from, false));
    }

    private static Submission both(Engine engine, Receive receive, Send send) {
        Promise<Status> whole =
                new Promise<>(send.progress(), () -> send.name() + " and " + receive.describe(), receive, send);
        Runnable whenBothEnd = () -> {
            if (receive.isDone() && send.isDone()) {
                Failure failure = receive.failure() != null ? receive.failure() : send.failure();
                if (failure == null) {
                    whole.complete(receive.status());
                } else {
                    whole.fail(failure);
                }
            }
        };
        receive.then(whenBothEnd);
        send.then(whenBothEnd);
        return new Submission(engine, whole, receive, send);
    }

    public static Supplier<Submission> probe(Engine engine, int source, int tag) {
        checkSource(engine.channel(), source, tag);
        return () -> new Submission(engine, new Probe(engine.channel(), source, tag, false, true));
    }

    /** Runs a probe to its end. One that does not wait first gives the links a chance to deliver. */
    public static Probe runProbe(Engine engine, int source, int tag, boolean claims, boolean waits) {
        checkSource(engine.channel(), source, tag);
        Probe probe = new Probe(engine.channel(), source, tag, claims, waits);
        if (!waits) {
            probe.test();
        }
        new Submission(engine, probe).await();
        return probe;
    }

    /** The receive of what a probe has claimed. */
    public static Submission receive(Engine engine, Probe claim, View into) {
        Status status = claim.status();
        return new Submission(
                engine, new Receive(engine.channel(), status.source(), status.tag(), into, claim.claimed()));
    }

    private static void checkDestination(Channel channel, int destination, int tag) {
        if (destination != Seeker.NO_RANK) {
            Checks.rank("destination", destination, channel.size());
        }
        checkTag(tag);
    }

    private static void checkSource(Channel channel, int source, int tag) {
        if (source != Seeker.NO_RANK && source != Seeker.ANY) {
            Checks.rank("source", source, channel.size());
        }
        if (tag != Seeker.ANY) {
            checkTag(tag);
        }
    }

    public static void checkTag(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("tag " + tag + " is negative");
        }
    }
}
