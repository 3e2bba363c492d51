package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is on its way to one peer. Envelopes, signals and notices leave in the order they were given, except that a message may pass those of other channels; the chunks of
 * granted messages fill the room that they leave. A small message needs no grant while there is credit for it.
 * Across a network, credit also stands in for a large one's grant.
 */
final class SendQueue {
    /** Few, so that a rank that sends and receives at once does both in step. */
    private static final int CHUNKS_PER_PUSH = 2;

    private final FlowLimits limits;
    private final HeldMessages held;
    private final Credit credit;
    private final EnvelopeQueue queue = new EnvelopeQueue();
    private final Map<Integer, Outgoing> offered = new HashMap<>();
    private final ChunkQueue granted = new ChunkQueue();

    /** Messages that are in the queue or offered. */
    private int unreceived;

    private int nextId;

    SendQueue(FlowLimits limits, Credit credit) {
        this.limits = limits;
        this.held = new HeldMessages(limits);
        this.credit = credit;
    }

    int size() {
        return unreceived + held.size();
    }

    boolean hasFrames() {
        return !queue.isEmpty() || !granted.isEmpty() || credit.isDue();
    }

    void add(Queued.Signal signal) {
        queue.add(signal);
    }

    void add(Notice notice, byte[] encoded) {
        Queued.EncodedNotice item = new Queued.EncodedNotice(ByteBuffer.wrap(encoded));
        if (!(notice instanceof Notice.Closed closed && held.hold(closed.context(), item))) {
            queue.add(item);
        }
    }

    void add(Outgoing message) {
        if (isCrowded() && held.hold(message, unreceived >= limits.offers())) {
            held.release(unreceived, this::enqueue);
        } else {
            enqueue(message);
        }
    }

    private boolean isCrowded() {
        return unreceived >= limits.offers() || !held.isEmpty();
    }

    private void enqueue(Queued item) {
        unreceived += item instanceof Outgoing ? 1 : 0;
        queue.add(item);
    }

    /** Writes the message's first frame now if nothing need be ahead of it, else queues it. */
    void send(Outgoing message, FrameWriter out) {
        if (!queue.mayPass(message) || isCrowded() || !writeEnvelope(message, out)) {
            add(message);
        } else if (message.offered) {
            unreceived++;
        } else {
            message.end(Outcome.DONE);
        }
    }

    void onGrant(int id) {
        Outgoing message = offered.get(id);
        if (message != null && !message.granted) {
            message.granted = true;
            granted.add(message);
        }
    }

    void onAnswer(int id, Outcome outcome) {
        Outgoing message = offered.remove(id);
        if (message != null) {
            retire(message);
            message.end(outcome);
        }
    }

    /** What is still queued of it is skipped when its time comes. */
    void withdraw(Outgoing message) {
        if (message.offered && offered.remove(message.id) != null) {
            queue.add(new Queued.Signal(Frames.WITHDRAW, message.id));
            retire(message);
        }
    }

    private void retire(Outgoing message) {
        unreceived--;
        if (!held.isEmpty()) {
            held.onEnded(message);
            held.release(unreceived, this::enqueue);
        }
    }

    /** Fails every message. Notices and signals are still sent. */
    void endAll() {
        List<Queued> all = new ArrayList<>(offered.values());
        while (!queue.isEmpty()) {
            all.add(queue.remove());
        }
        held.drainTo(all);
        offered.clear();
        granted.clear();

        unreceived = 0;
        all.stream().filter(item -> !(item instanceof Outgoing)).forEach(queue::add);
        for (Queued item : all) {
            if (item instanceof Outgoing message) {
                message.end(Outcome.PEER_GONE);
            }
        }
    }

    /** Returns whether anything was written or dropped. */
    boolean push(FrameWriter out) {
        boolean moved = credit.isDue() && out.credit(credit);
        for (Queued item = queue.peek(); item != null; item = queue.peek()) {
            if (!write(item, out)) {
                return moved;
            }
            moved = true;
            queue.remove();
            if (item instanceof Outgoing message && !message.offered) {
                retire(message);
                message.end(Outcome.DONE);
            }
        }
        for (int chunks = 0; chunks < CHUNKS_PER_PUSH && !granted.isEmpty(); chunks++) {
            Outgoing message = granted.next();
            if (!message.isOver() && !out.chunk(message)) {
                break;
            }
            moved = true;
            boolean finished = message.isOver() || message.moved == message.bytes;
            granted.endTurn(finished);
            if (finished) {
                onAnswer(message.id, Outcome.DONE);
            }
        }
        return moved;
    }

    private boolean write(Queued item, FrameWriter out) {
        if (item instanceof Outgoing message) {
            return message.isOver() || writeEnvelope(message, out);
        }
        return item instanceof Queued.Signal signal
                ? out.signal(signal.kind(), signal.id())
                : out.notice(((Queued.EncodedNotice) item).bytes());
    }

    private boolean writeEnvelope(Outgoing message, FrameWriter out) {
        boolean small = message.bytes <= limits.eagerLimit();
        if (message.synchronous || !(small || limits.acrossNetwork())) {
            return offer(message, Frames.OFFER, out);
        }
        // A large message leaves credit for the small ones that may follow.
        if (credit.covers(message.bytes + (small ? 0 : limits.eagerLimit()))) {
            boolean whole = small && message.bytes <= out.chunkBytes();
            return whole ? out.eager(message, credit) : offer(message, Frames.START, out);
        }
        // A rank that only sends has not been reading, and its credit may be waiting in the link.
        return credit.isCurrent() && offer(message, Frames.OFFER, out);
    }

    private boolean offer(Outgoing message, int kind, FrameWriter out) {
        if (message.multicast != null && offered.containsKey(message.multicast.id)) {
            // A neighbour collective may send one block to the same peer twice.
            message.multicast = null;
        }
        int id = message.multicast == null ? nextId : message.multicast.id;
        if (!out.envelope(kind, id, message)) {
            return false;
        }
        nextId = (nextId + 1) & Integer.MAX_VALUE;
        message.id = id;
        message.offered = true;
        offered.put(message.id, message);
        if (kind == Frames.START) {
            credit.spend(message.bytes);
            onGrant(message.id);
        }
        return true;
    }
}
