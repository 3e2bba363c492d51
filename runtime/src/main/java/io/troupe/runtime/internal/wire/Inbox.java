package io.troupe.runtime.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.roster.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes one peer's frames, trusting none of their fields, and tracks the messages that it has offered. */
final class Inbox {
    private static final List<Notice.Kind> NOTICE_KINDS = List.of(Notice.Kind.values());
    private static final int MAX_NOTICE_BYTES = 3 * Notice.MAX_TEXT;

    private final Peer peer;
    private final Outbox outbox;
    private final Peer.Listener listener;
    private final int eagerCredit;
    private final Map<Integer, Envelope> offers = new HashMap<>();
    private final Map<Integer, Incoming> granted = new HashMap<>();
    private final ByteArrayOutputStream noticeText = new ByteArrayOutputStream();
    private long creditInUse;
    private View spare = View.EMPTY;

    Inbox(Peer peer, Outbox outbox, Peer.Listener listener, FlowLimits limits) {
        this.peer = peer;
        this.outbox = outbox;
        this.listener = listener;
        this.eagerCredit = limits.eagerCredit();
    }

    void onFrame(ByteBuffer frame, View view, int at, int frameBytes) throws ProtocolException {
        int payloadBytes = frameBytes - Frames.HEADER_BYTES;
        if (payloadBytes < 0) {
            throw new ProtocolException("a frame of " + frameBytes + " bytes is shorter than its header");
        }
        int kind = frame.getInt(at + Frames.KIND);
        int id = frame.getInt(at + Frames.ID);
        switch (kind) {
            case Frames.EAGER -> onEager(frame, view, at, id, payloadBytes);
            case Frames.OFFER -> onOffer(frame, at, id);
            case Frames.CHUNK -> onChunk(view, at, id, payloadBytes);
            case Frames.GRANT -> outbox.onGrant(id);
            case Frames.DISCARD -> outbox.onAnswer(id, Outcome.DONE);
            case Frames.DECLINE -> outbox.onAnswer(id, Outcome.REFUSED);
            case Frames.WITHDRAW -> onWithdrawal(id);
            case Frames.CREDIT -> outbox.onCredit(id);
            case Frames.NOTICE -> onNotice(frame, at, id, payloadBytes);
            default -> throw new ProtocolException("there is no frame of kind " + kind);
        }
    }

    private void onEager(ByteBuffer frame, View view, int at, int returned, int bytes) throws ProtocolException {
        outbox.onCredit(returned);
        creditInUse += bytes + Frames.ENVELOPE_CREDIT;
        if (creditInUse > eagerCredit) {
            throw new ProtocolException("it sent more than its credit of " + eagerCredit + " bytes");
        }
        listener.onEnvelope(new Envelope(peer, address(frame, at), bytes, 0, view, at + Frames.HEADER_BYTES));
    }

    private void onOffer(ByteBuffer frame, int at, int id) throws ProtocolException {
        long bytes = frame.getLong(at + Frames.BYTES);
        if (bytes < 0) {
            throw new ProtocolException("it offered a message of " + bytes + " bytes");
        }
        if (offers.size() >= FlowLimits.MAX_OFFERS) {
            throw new ProtocolException("more than " + FlowLimits.MAX_OFFERS + " of its sends wait for a receive");
        }
        Envelope offer = new Envelope(peer, address(frame, at), bytes, id, null, 0);
        if (granted.containsKey(id) || offers.putIfAbsent(id, offer) != null) {
            throw new ProtocolException("it offered message " + id + " twice");
        }
        listener.onEnvelope(offer);
    }

    private static Address address(ByteBuffer frame, int at) {
        return new Address(
                frame.getLong(at + Frames.CONTEXT),
                frame.getLong(at + Frames.TAG),
                frame.getLong(at + Frames.CALL),
                frame.getLong(at + Frames.CALL_BYTES));
    }

    private void onChunk(View view, int at, int id, int bytes) throws ProtocolException {
        Incoming receive = granted.get(id);
        if (receive == null) {
            return; // Its receive has failed meanwhile.
        }
        long left = receive.bytes - receive.moved;
        if (bytes > left) {
            throw new ProtocolException("it sent " + bytes + " bytes of a message that had " + left + " left");
        }
        if (bytes == left) {
            granted.remove(id);
        }
        receive.accept(view, at + Frames.HEADER_BYTES, bytes);
    }

    private void onWithdrawal(int id) {
        Envelope offer = offers.remove(id);
        if (offer != null) {
            offer.withdrawn();
        }
        Incoming receive = granted.remove(id);
        if (receive != null) {
            receive.end(Outcome.REFUSED);
        }
    }

    private void onNotice(ByteBuffer frame, int at, int kind, int bytes) throws ProtocolException {
        if (kind < 0 || kind >= NOTICE_KINDS.size()) {
            throw new ProtocolException("there is no notice of kind " + kind);
        }
        if (noticeText.size() + bytes > MAX_NOTICE_BYTES) {
            throw new ProtocolException("a notice is longer than " + MAX_NOTICE_BYTES + " bytes");
        }
        byte[] piece = new byte[bytes];
        frame.get(at + Frames.HEADER_BYTES, piece);
        noticeText.writeBytes(piece);
        if (frame.getLong(at + Frames.BYTES) <= bytes) {
            String text = noticeText.toString(UTF_8);
            noticeText.reset();
            Address about = address(frame, at);
            listener.onNotice(peer, new Notice(NOTICE_KINDS.get(kind), about.context(), about.tag(), text));
        }
    }

    /** Room for an eager message that has to wait. A peer that is one call ahead gets the same, still cached, each time. */
    View borrow(long bytes) {
        View kept = spare;
        if (bytes > kept.bytes() || bytes < kept.bytes() / 2) {
            return View.scratch(Element.BYTE, bytes);
        }
        spare = View.EMPTY;
        return kept;
    }

    void giveBack(View room) {
        spare = room;
    }

    /** An eager message has been taken, so its sender may send as much again. */
    void consumed(long bytes) {
        int cost = (int) bytes + Frames.ENVELOPE_CREDIT;
        creditInUse -= cost;
        outbox.owe(cost);
    }

    void grant(Envelope offer, Incoming receive) {
        if (!offers.remove(offer.id, offer)) {
            receive.end(peer.isGone() ? Outcome.PEER_GONE : Outcome.REFUSED);
            return;
        }
        receive.id = offer.id;
        receive.granted = true;
        granted.put(offer.id, receive);
        outbox.add(new Queued.Signal(Frames.GRANT, offer.id));
    }

    void answer(Envelope offer, int kind) {
        if (offers.remove(offer.id, offer)) {
            outbox.add(new Queued.Signal(kind, offer.id));
        }
    }

    void forget(Incoming receive) {
        granted.remove(receive.id, receive);
    }

    void endAll() {
        List<Envelope> unmatched = List.copyOf(offers.values());
        List<Incoming> receives = List.copyOf(granted.values());
        offers.clear();
        granted.clear();
        unmatched.forEach(Envelope::withdrawn);
        receives.forEach(receive -> receive.end(Outcome.PEER_GONE));
    }
}
