package io.troupe.rma.internal.transport;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Format;
import io.troupe.rma.internal.protocol.MessageBuffer;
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
final class Reassembly {
    static final MessageBuffer NOTHING = MessageBuffer.of(0);

    private final int from;
    private final long maxBacklogBytes;
    private final BufferPool buffers;
    private final Consumer<WindowMessage> recipient;
    private final Transfer.Listener faults;
    private final ArrayDeque<Arrival> incomplete = new ArrayDeque<>();
    private long backlogBytes;
    private boolean cut;

    private final class Arrival implements Sink, Transfer.Listener {
        final WindowMessage message;
        final int cost;
        boolean whole;

        Arrival(WindowMessage message, int cost) {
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
            faults.ended(transfer, outcome);
            handOn();
        }
    }

    Reassembly(
            int from,
            int maxInFlightBytes,
            BufferPool buffers,
            Consumer<WindowMessage> recipient,
            Transfer.Listener faults) {
        this.faults = faults;
        this.from = from;
        // An origin may start one more batch just short of its limit.
        this.maxBacklogBytes = 2L * maxInFlightBytes;
        this.buffers = buffers;
        this.recipient = recipient;
    }

    void add(WindowMessage.Kind kind, Envelope envelope) {
        if (cut) {
            envelope.discard();
        } else if (envelope.bytes() > Format.MAX_MESSAGE_BYTES || backlogBytes > maxBacklogBytes) {
            envelope.discard();
            Arrival dropped = new Arrival(new WindowMessage(from, kind, NOTHING, WindowMessage.DROPPED, 0, -1), 0);
            dropped.whole = true;
            incomplete.add(dropped);
            handOn();
        } else {
            int bytes = (int) envelope.bytes();
            MessageBuffer body = bytes == 0 ? NOTHING : buffers.take(bytes);
            Arrival arrival = new Arrival(new WindowMessage(from, kind, body, bytes, 0, -1), Format.cost(bytes));
            incomplete.add(arrival);
            backlogBytes += arrival.cost;
            envelope.deliver(new Incoming(envelope.peer(), arrival).expect(envelope.peer(), arrival, 0, bytes));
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
