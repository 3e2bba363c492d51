package io.troupe.rma.internal.transport;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Batch;
import io.troupe.rma.internal.protocol.MessageBuffer;
import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Carries a window's messages on its channel, whose links give them order and flow control. Under the progress lock. */
@SuppressWarnings("EnumOrdinal") // Ranks of one world run the same version.
public final class WindowTransport {
    private static final List<WindowMessage.Kind> KINDS = List.of(WindowMessage.Kind.values());
    private static final Source NO_BODY = (at, to, toAt, bytes) -> {};

    private final Channel channel;
    private final Consumer<WindowMessage> recipient;
    private final Transfer.Listener faults = this::onEnded;
    private final BufferPool buffers = new BufferPool();
    private final Map<Integer, Reassembly> batches = new HashMap<>();
    private final Map<Integer, Reassembly> replies = new HashMap<>();

    public WindowTransport(Channel channel, Consumer<WindowMessage> recipient) {
        this.channel = channel;
        this.recipient = recipient;
    }

    public BufferPool buffers() {
        return buffers;
    }

    /** How much may be unanswered between this rank and another, either way. */
    public int maxInFlightBytes(int member) {
        Roster roster = channel.localRank().roster();
        long ownHost = roster.endpointOf(channel.localRank().rank()).hostId();
        long itsHost = roster.endpointOf(channel.members().worldRank(member)).hostId();
        return InFlightLimit.bytes(ownHost == itsHost, channel.size());
    }

    /** Abandoning the transfer makes it let go of the user's memory. */
    public Transfer send(int to, Batch batch) {
        return start(to, WindowMessage.Kind.BATCH.ordinal(), 0, batch, batch.bytes(), faults);
    }

    /** Takes the buffer. */
    public void reply(int to, WindowMessage.Kind kind, MessageBuffer body, int bytes) {
        Source source = (at, link, linkAt, length) -> View.copy(body.data(), at, link, linkAt, length);
        start(to, kind.ordinal(), 0, source, bytes, (transfer, outcome) -> buffers.recycle(body));
    }

    public void signal(int to, WindowMessage.Kind kind) {
        start(to, kind.ordinal(), 0, NO_BODY, 0, faults);
    }

    public void grant(int to, long ticket, int abandonedBy) {
        start(to, WindowMessage.Kind.GRANT.ordinal() | (long) abandonedBy << Integer.SIZE, ticket, NO_BODY, 0, faults);
    }

    private Transfer start(int to, long tag, long ticket, Source body, int bytes, Transfer.Listener listener) {
        Peer peer = channel.peers().get(to);
        Outgoing outgoing = new Outgoing(peer, channel.context(), false, listener).label(tag, 0, ticket);
        outgoing.start(peer, body, 0, bytes, null);
        return outgoing;
    }

    /** Nothing can follow a message that was lost, so that ends the window. The channel reports a member that has gone. */
    private void onEnded(Transfer transfer, Transfer.Outcome outcome) {
        if (outcome == Transfer.Outcome.FAULT) {
            Failure why = Failure.local("an operation's data could not be moved", transfer.fault());
            channel.localRank().progress().execute(() -> channel.revokeFor(why));
        }
    }

    public void onEnvelope(int from, Envelope envelope) {

        int code = (int) envelope.tag();
        if (code < 0 || code >= KINDS.size()) {
            envelope.discard();
            return;
        }
        WindowMessage.Kind kind = KINDS.get(code);
        switch (kind) {
            case BATCH -> reassembly(batches, from).add(kind, envelope);
            case REPLY, REJECTION -> reassembly(replies, from).add(kind, envelope);
            default -> {
                envelope.discard();
                int rank = (int) (envelope.tag() >> Integer.SIZE);
                recipient.accept(new WindowMessage(from, kind, Reassembly.NOTHING, 0, envelope.callBytes(), rank));
            }
        }
    }

    private Reassembly reassembly(Map<Integer, Reassembly> all, int from) {
        return all.computeIfAbsent(
                from, first -> new Reassembly(from, maxInFlightBytes(from), buffers, recipient, faults));
    }
}
