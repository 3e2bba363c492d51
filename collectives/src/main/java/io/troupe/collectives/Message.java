package io.troupe.collectives;

import io.troupe.collectives.internal.call.Checks;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.rank.Probe;
import io.troupe.runtime.internal.rank.Receive;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A message that {@link Communicator#claim} has set aside. It must be received, once, by any thread; until then its sender
 * may be waiting.
 */
public final class Message {
    final CommunicatorHandle communicator;
    private final Probe claim;
    private final AtomicBoolean received = new AtomicBoolean();

    Message(CommunicatorHandle communicator, Probe claim) {
        this.communicator = communicator;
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
        return communicator.run(receiveInto(data));
    }

    /** {@link #receive} without blocking. */
    public Request receiveAsync(Data data) {
        return communicator.begin(receiveInto(data));
    }

    private Receive receiveInto(Data data) {
        View into = Checks.target(data);
        return new Receive(communicator.channel(), status().source(), status().tag(), into, take());
    }

    /** Null for the message from {@code NO_RANK}. */
    @Nullable
    Envelope take() {
        if (received.getAndSet(true)) {
            throw new IllegalStateException("the message has been received already");
        }
        return claim.claimed();
    }
}
