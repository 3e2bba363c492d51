package io.troupe.rma.internal.transport;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Format;
import io.troupe.rma.internal.protocol.Parcel;
import io.troupe.runtime.internal.wire.Envelope;
import io.troupe.runtime.internal.wire.Incoming;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * The batches, or the replies, that one rank is sending. A large message takes several frames and a later one may be whole
 * first, so each is handed on only after those before it.
 */
final class Arrivals {
    static final Parcel NOTHING = Parcel.of(0);

    /** An origin may start one more batch just short of its limit. */
    private static final long MAX_BACKLOG_BYTES = 2L * Format.IN_FLIGHT_BYTES;

    private final int from;
    private final Parcels parcels;
    private final Consumer<Message> recipient;
    private final ArrayDeque<Arrival> incomplete = new ArrayDeque<>();
    private long backlogBytes;
    private boolean cut;

    private final class Arrival implements Sink, Transfer.Listener {
        final Message message;
        final int cost;
        boolean whole;

        Arrival(Message message, int cost) {
            this.message = message;
            this.cost = cost;
        }

        @Override
        public void write(long at, View link, long linkAt, long bytes) {
            View.copy(link, linkAt, message.body().data(), at, bytes);
        }

        @Override
        public void ended(Transfer transfer, Transfer.Outcome outcome) {
            // Its sender has died or given up, and nothing behind the gap may be applied.
            cut |= outcome != Transfer.Outcome.DONE;
            whole = true;
            handOn();
        }
    }

    Arrivals(int from, Parcels parcels, Consumer<Message> recipient) {
        this.from = from;
        this.parcels = parcels;
        this.recipient = recipient;
    }

    void add(Message.Kind kind, Envelope envelope) {
        if (cut) {
            envelope.discard();
        } else if (envelope.bytes() > Format.MAX_MESSAGE_BYTES || backlogBytes > MAX_BACKLOG_BYTES) {
            envelope.discard();
            Arrival dropped = new Arrival(new Message(from, kind, NOTHING, Message.DROPPED, 0, -1), 0);
            dropped.whole = true;
            incomplete.add(dropped);
            handOn();
        } else {
            int bytes = (int) envelope.bytes();
            Parcel body = bytes == 0 ? NOTHING : parcels.take(bytes);
            Arrival arrival = new Arrival(new Message(from, kind, body, bytes, 0, -1), Format.cost(bytes));
            incomplete.add(arrival);
            backlogBytes += arrival.cost;
            envelope.deliver(new Incoming(envelope.peer(), arrival, 0, bytes, arrival));
        }
    }

    private void handOn() {
        while (!cut && !incomplete.isEmpty() && incomplete.element().whole) {
            Arrival next = incomplete.remove();
            backlogBytes -= next.cost;
            recipient.accept(next.message);
        }
    }
}
