package io.troupe.runtime.internal.channel;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Incoming;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives one tagged message, which may be shorter than its memory. */
public final class Receive extends Seeker implements Sink, Transfer.Listener {
    private final View into;
    private final @Nullable Envelope claimed;
    private @Nullable Incoming incoming;
    private Status matched = Status.EMPTY;

    /** With a message that a probe has {@code claimed}, it receives that one. */
    public Receive(Channel channel, int source, int tag, View into, @Nullable Envelope claimed) {
        super(channel, source, tag);
        this.into = into;
        this.claimed = claimed;
    }

    @Override
    void begin() {
        if (claimed == null) {
            super.begin();
        } else {
            channel.mailroom().handOut(claimed);
            found(claimed);
        }
    }

    @Override
    boolean takesMessage() {
        return true;
    }

    @Override
    void onMessage(Envelope envelope, Status status) {
        if (status.bytes() > into.bytes()) {
            envelope.discard();
            fail(Failure.of(
                    Reason.TRUNCATED,
                    status.source(),
                    "rank " + status.source() + " sent " + status.bytes() + " bytes, but there is room for "
                            + into.bytes()));
        } else {
            matched = status;
            incoming = new Incoming(envelope.peer(), this, 0, status.bytes(), this);
            envelope.deliver(incoming);
        }
    }

    @Override
    public void write(long at, View from, long fromAt, long bytes) {
        View.copy(from, fromAt, into, at, bytes);
    }

    @Override
    public void ended(Transfer transfer, Transfer.Outcome outcome) {
        int sender = matched.source();
        switch (outcome) {
            case DONE -> complete(matched);
            case PEER_GONE -> fail(channel.attendance().absenceOf(sender));
            case REFUSED ->
                fail(Failure.of(Reason.PEER_FAILED, sender, channel.nameOf(sender) + " gave up its send part way"));
        }
    }

    @Override
    void letGo() {
        super.letGo();
        if (incoming != null) {
            incoming.abandon();
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return incoming == null ? super.waitingFor() : List.of(matched.source());
    }

    @Override
    public String name() {
        return "receive" + pattern();
    }

    @Override
    public String kind() {
        return "receive";
    }

    @Override
    public long bytes() {
        return matched.bytes();
    }

    @Override
    public int awaited() {
        return incoming == null ? super.awaited() : matched.source();
    }

    @Override
    public boolean isMatched() {
        return incoming != null;
    }
}
