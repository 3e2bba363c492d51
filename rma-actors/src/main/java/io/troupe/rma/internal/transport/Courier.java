package io.troupe.rma.internal.transport;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Batch;
import io.troupe.rma.internal.protocol.Parcel;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.wire.Address;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries a window's messages on its channel, whose links give them order and flow control. Under the progress lock. */
@SuppressWarnings("EnumOrdinal") // Ranks of one world run the same version.
public final class Courier {
    private static final List<Message.Kind> KINDS = List.of(Message.Kind.values());
    private static final Source NO_BODY = (at, to, toAt, bytes) -> {};

    /** The channel reports a member that has gone. */
    private static final Transfer.Listener UNHEEDED = (transfer, outcome) -> {};

    private final Channel channel;
    private final Consumer<Message> recipient;
    private final Parcels parcels = new Parcels();
    private final @Nullable Arrivals[] batches;
    private final @Nullable Arrivals[] replies;

    public Courier(Channel channel, Consumer<Message> recipient) {
        this.channel = channel;
        this.recipient = recipient;
        this.batches = new Arrivals[channel.size()];
        this.replies = new Arrivals[channel.size()];
    }

    public Parcels parcels() {
        return parcels;
    }

    /** Abandoning the transfer makes it let go of the user's memory. */
    public Transfer send(int to, Batch batch) {
        return start(to, Message.Kind.BATCH.ordinal(), 0, batch, batch.bytes(), UNHEEDED);
    }

    /** Takes the parcel. */
    public void reply(int to, Message.Kind kind, Parcel body, int bytes) {
        Source source = (at, link, linkAt, length) -> View.copy(body.data(), at, link, linkAt, length);
        start(to, kind.ordinal(), 0, source, bytes, (transfer, outcome) -> parcels.recycle(body));
    }

    public void signal(int to, Message.Kind kind) {
        start(to, kind.ordinal(), 0, NO_BODY, 0, UNHEEDED);
    }

    public void grant(int to, long ticket, int abandonedBy) {
        start(to, Message.Kind.GRANT.ordinal() | (long) abandonedBy << Integer.SIZE, ticket, NO_BODY, 0, UNHEEDED);
    }

    private Transfer start(int to, long tag, long ticket, Source body, int bytes, Transfer.Listener listener) {
        Address address = new Address(channel.context(), tag, 0, ticket);
        Outgoing outgoing = new Outgoing(channel.peer(to), address, body, 0, bytes, false, listener);
        outgoing.start();
        return outgoing;
    }

    public void onEnvelope(int from, Envelope envelope) {
        Address address = envelope.address();
        int code = (int) address.tag();
        if (code < 0 || code >= KINDS.size()) {
            envelope.discard();
            return;
        }
        Message.Kind kind = KINDS.get(code);
        switch (kind) {
            case BATCH -> arrivals(batches, from).add(kind, envelope);
            case REPLY, REJECTION -> arrivals(replies, from).add(kind, envelope);
            default -> {
                envelope.discard();
                int rank = (int) (address.tag() >> Integer.SIZE);
                recipient.accept(new Message(from, kind, Arrivals.NOTHING, 0, address.callBytes(), rank));
            }
        }
    }

    private Arrivals arrivals(@Nullable Arrivals[] all, int from) {
        Arrivals arrivals = all[from];
        if (arrivals == null) {
            arrivals = new Arrivals(from, parcels, recipient);
            all[from] = arrivals;
        }
        return arrivals;
    }
}
