package io.troupe.runtime.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is on its way to one peer. Envelopes, signals and notices leave in the order they were given; the chunks of
 * granted messages fill the room that they leave. A small message goes whole while there is credit for it.
 */
final class Outbox {
    /** Few, so that a rank that sends and receives at once does both in step. */
    private static final int CHUNKS_PER_PUSH = 2;

    private final FlowLimits limits;
    private final ArrayDeque<Queued> queue = new ArrayDeque<>();
    private final Map<Integer, Outgoing> offered = new HashMap<>();
    private final ArrayDeque<Outgoing> granted = new ArrayDeque<>();
    private long credit;
    private int creditOwed;
    private boolean creditIsCurrent;
    private int nextId;

    Outbox(FlowLimits limits) {
        this.limits = limits;
        this.credit = limits.eagerCredit();
    }

    int size() {
        return queue.size() + offered.size() + granted.size();
    }

    boolean hasFrames() {
        return !queue.isEmpty() || !granted.isEmpty();
    }

    void add(Queued item) {
        queue.add(item);
    }

    void add(Notice notice) {
        queue.add(new Queued.News(notice, UTF_8.encode(notice.text())));
    }

    /** Writes the message's first frame now if nothing is ahead of it, else queues it. */
    void send(Outgoing message, Link link, View out) throws IOException {
        if (!queue.isEmpty() || !writeEnvelope(message, link, out)) {
            queue.add(message);
        } else if (!message.offered) {
            message.end(Outcome.DONE);
        }
    }

    /** Credit for the peer rides on the next eager message, or goes alone once half of it is owed. */
    void owe(int bytes) {
        creditOwed += bytes;
        if (creditOwed >= limits.eagerCredit() / 2) {
            queue.add(new Queued.Signal(Frames.CREDIT, takeOwed()));
        }
    }

    private int takeOwed() {
        int owed = creditOwed;
        creditOwed = 0;
        return owed;
    }

    void onCredit(int bytes) throws ProtocolException {
        credit += bytes;
        if (bytes < 0 || credit > limits.eagerCredit()) {
            throw new ProtocolException("it returned " + bytes + " bytes of credit that it was never given");
        }
    }

    /** Everything that the peer has sent so far has been read. */
    void onLinkDry() {
        creditIsCurrent = true;
    }

    void onGrant(int id) {
        Outgoing message = offered.get(id);
        if (message != null) {
            granted.add(message);
        }
    }

    void onAnswer(int id, Outcome outcome) {
        Outgoing message = offered.remove(id);
        if (message != null) {
            message.end(outcome);
        }
    }

    /** What is still queued of it is skipped when its time comes. */
    void withdraw(Outgoing message) {
        if (message.offered && offered.remove(message.id) != null) {
            queue.add(new Queued.Signal(Frames.WITHDRAW, message.id));
        }
    }

    void endAll() {
        List<Outgoing> messages = new ArrayList<>(offered.values());
        for (Queued item : queue) {
            if (item instanceof Outgoing message) {
                messages.add(message);
            }
        }
        offered.clear();
        granted.clear();
        queue.removeIf(Outgoing.class::isInstance);
        messages.forEach(message -> message.end(Outcome.PEER_GONE));
    }

    /** Returns whether anything was written or dropped. */
    boolean push(Link link, View out) throws IOException {
        boolean moved = false;
        for (Queued item = queue.peek(); item != null; item = queue.peek()) {
            if (!write(item, link, out)) {
                return moved;
            }
            moved = true;
            queue.remove();
            if (item instanceof Outgoing message && !message.offered) {
                message.end(Outcome.DONE);
            }
        }
        for (int chunks = 0; chunks < CHUNKS_PER_PUSH && !granted.isEmpty(); chunks++) {
            Outgoing message = granted.element();
            if (!message.isOver() && !writeChunk(message, link, out)) {
                break;
            }
            moved = true;
            if (message.isOver() || message.moved == message.bytes) {
                granted.remove();
                offered.remove(message.id);
                message.end(Outcome.DONE);
            }
        }
        return moved;
    }

    private boolean write(Queued item, Link link, View out) throws IOException {
        if (item instanceof Outgoing message) {
            return message.isOver() || writeEnvelope(message, link, out);
        }
        if (item instanceof Queued.Signal signal) {
            if (claim(link, signal.kind(), signal.id(), 0) == Link.FULL) {
                return false;
            }
            link.commit();
            return true;
        }
        return writeNews((Queued.News) item, link);
    }

    private boolean writeEnvelope(Outgoing message, Link link, View out) throws IOException {
        long cost = message.bytes + Frames.ENVELOPE_CREDIT;
        boolean small = !message.synchronous && message.bytes <= Math.min(limits.eagerLimit(), link.chunkBytes());
        boolean eager = small && cost <= credit;
        if (small && !eager && !creditIsCurrent) {
            // A rank that only sends has not been reading, and its credit may be waiting in the link.
            return false;
        }
        int at = eager
                ? claim(link, Frames.EAGER, creditOwed, (int) message.bytes)
                : claim(link, Frames.OFFER, nextId, 0);
        if (at == Link.FULL) {
            return false;
        }
        Address address = message.address;
        ByteBuffer frame = link.outbound();
        frame.putLong(at + Frames.CONTEXT, address.context());
        frame.putLong(at + Frames.TAG, address.tag());
        frame.putLong(at + Frames.BYTES, message.bytes);
        frame.putLong(at + Frames.CALL, address.call());
        frame.putLong(at + Frames.CALL_BYTES, address.callBytes());
        if (eager) {
            if (message.bytes > 0) {
                message.source.read(message.at, out, at + Frames.HEADER_BYTES, message.bytes);
            }
            credit -= cost;
            creditOwed = 0;
            creditIsCurrent = false;
        } else {
            message.id = nextId++;
            message.offered = true;
            offered.put(message.id, message);
        }
        link.commit();
        return true;
    }

    private static boolean writeChunk(Outgoing message, Link link, View out) throws IOException {
        int length = (int) Math.min(link.chunkBytes(), message.bytes - message.moved);
        int at = claim(link, Frames.CHUNK, message.id, length);
        if (at == Link.FULL) {
            return false;
        }
        if (length > 0) {
            message.source.read(message.at + message.moved, out, at + Frames.HEADER_BYTES, length);
        }
        message.moved += length;
        link.commit();
        return true;
    }

    @SuppressWarnings("EnumOrdinal") // The handshake has checked the wire version.
    private static boolean writeNews(Queued.News news, Link link) throws IOException {
        ByteBuffer text = news.text();
        do {
            int length = Math.min(link.chunkBytes(), text.remaining());
            int at = claim(link, Frames.NOTICE, news.notice().kind().ordinal(), length);
            if (at == Link.FULL) {
                return false;
            }
            ByteBuffer frame = link.outbound();
            frame.putLong(at + Frames.CONTEXT, news.notice().context());
            frame.putLong(at + Frames.TAG, news.notice().number());
            frame.putLong(at + Frames.BYTES, text.remaining());
            frame.put(at + Frames.HEADER_BYTES, text, text.position(), length);
            text.position(text.position() + length);
            link.commit();
        } while (text.hasRemaining());
        return true;
    }

    private static int claim(Link link, int kind, int id, int payloadBytes) throws IOException {
        int at = link.claim(Frames.HEADER_BYTES + payloadBytes);
        if (at != Link.FULL) {
            link.outbound().putInt(at + Frames.KIND, kind).putInt(at + Frames.ID, id);
        }
        return at;
    }
}
