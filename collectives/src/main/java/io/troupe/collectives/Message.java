package io.troupe.collectives;

import io.troupe.collectives.internal.call.Checks;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.collectives.internal.engine.Messages;
import io.troupe.collectives.internal.engine.Submission;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Probe;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A message that {@link Communicator#claim} has set aside. It must be received, once, by any thread; until then its sender
 * may be waiting.
 */
public final class Message {
    private final Engine engine;
    private final Probe claim;
    private final AtomicBoolean received = new AtomicBoolean();

    Message(Engine engine, Probe claim) {
        this.engine = engine;
        this.claim = claim;
    }

    /** Its source, tag and size. */
    public Status status() {
        return claim.status();
    }

    /**
     * Receives it, as {@link Operations#receive} does.
     *
     * @throws IllegalStateException if it has been received already
     */
    public Status receive(Data data) {
        return submission(data).await();
    }

    /** {@link #receive} without blocking. */
    public Request receiveAsync(Data data) {
        return submission(data).begin();
    }

    private Submission submission(Data data) {
        View into = Checks.target(data);
        if (received.getAndSet(true)) {
            throw new IllegalStateException("the message has been received already");
        }
        return Messages.receive(engine, claim, into);
    }
}
