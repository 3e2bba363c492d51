package io.troupe.runtime.internal.rank;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Incoming;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Receives one tagged message, which may be shorter than its memory. */
public final class Receive extends MatchingOperation implements Sink, Transfer.Listener {
    private final @Nullable Function<Status, View> room;
    private final @Nullable Envelope claimed;
    private View into;
    private @Nullable Incoming incoming;
    private Status matched = Status.EMPTY;
    private boolean isMatched;

    /** With a message that a probe has {@code claimed}, it receives that one. */
    public Receive(Channel channel, int source, int tag, View into, @Nullable Envelope claimed) {
        super(channel, source, tag);
        this.room = null;
        this.into = into;
        this.claimed = claimed;
    }

    /** As the other, into the memory that {@code room} gives for the matched message. That runs under the progress lock. */
    public Receive(Channel channel, int source, int tag, Function<Status, View> room, @Nullable Envelope claimed) {
        super(channel, source, tag);
        this.room = room;
        this.into = View.EMPTY;
        this.claimed = claimed;
    }

    @Override
    protected void begin() {
        if (claimed == null) {
            super.begin();
        } else {
            channel.messages().handOut(claimed);
            found(claimed);
        }
    }

    @Override
    boolean takesMessage() {
        return true;
    }

    @Override
    void onMessage(Envelope envelope, Status status) {
        if (room != null) {
            into = room.apply(status);
        }
        if (status.bytes() > into.bytes()) {
            envelope.discard();
            fail(Failure.of(
                    Reason.TRUNCATED,
                    status.source(),
                    "rank " + status.source() + " sent " + status.bytes() + " bytes, but there is room for "
                            + into.bytes()));
        } else {
            matched = status;
            isMatched = true;
            if (incoming == null) {
                incoming = new Incoming(envelope.peer(), this);
            }
            envelope.deliver(incoming.expect(envelope.peer(), this, 0, status.bytes()));
        }
    }

    @Override
    protected boolean resetRun() {
        isMatched = false;
        return room == null && claimed == null;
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
            case FAULT -> fail(Failure.local("the message could not be stored", transfer.fault()));
            case PEER_GONE -> fail(channel.peers().whyLeft(sender));
            case REFUSED -> fail(channel.peers().blame(sender, Reason.PEER_FAILED, "gave up its send part way"));
        }
    }

    @Override
    protected void letGo() {
        super.letGo();
        if (incoming != null) {
            incoming.abandon();
        }
    }

    @Override
    public String kind() {
        return "receive";
    }

    @Override
    public long bytes() {
        return isMatched ? matched.bytes() : 0;
    }

    @Override
    public int awaited() {
        return isMatched ? matched.source() : super.awaited();
    }
}
