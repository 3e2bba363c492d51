package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.protocol.ControlCodec;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.wire.Transfer.Outcome;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes one peer's frames, trusting none of their fields, and tracks the messages that it has offered. */
final class FrameReceiver {

    private final Peer peer;
    private final SendQueue sendQueue;
    private final Peer.Listener listener;
    private final FlowLimits limits;
    private final Credit credit;
    private final Map<Integer, Envelope> offers = new HashMap<>();
    private final Map<Integer, Incoming> granted = new HashMap<>();
    private final ByteArrayOutputStream noticeBytes = new ByteArrayOutputStream();

    private View spare = View.EMPTY;

    /** Stands for one eager message after another, until one has to wait. */
    private @Nullable Envelope eager;

    FrameReceiver(Peer peer, SendQueue sendQueue, Peer.Listener listener, FlowLimits limits, Credit credit) {
        this.credit = credit;
        this.peer = peer;
        this.sendQueue = sendQueue;
        this.listener = listener;
        this.limits = limits;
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
            case Frames.OFFER, Frames.START -> onOffer(frame, at, id, kind == Frames.START);
            case Frames.CHUNK -> onChunk(view, at, id, payloadBytes);
            case Frames.GRANT -> sendQueue.onGrant(id);
            case Frames.DISCARD -> sendQueue.onAnswer(id, Outcome.DONE);
            case Frames.DECLINE -> sendQueue.onAnswer(id, Outcome.REFUSED);
            case Frames.WITHDRAW -> onWithdrawal(id);
            case Frames.CREDIT -> credit.onReturned(id);
            case Frames.NOTICE -> onNotice(frame, at, payloadBytes);
            default -> throw new ProtocolException("there is no frame of kind " + kind);
        }
    }

    private void onEager(ByteBuffer frame, View view, int at, int returned, int bytes) throws ProtocolException {
        credit.onReturned(returned);
        credit.charge(bytes);
        if (eager == null || eager.isRetained()) {
            eager = new Envelope(peer, 0, true);
        }
        listener.onEnvelope(eager.read(frame, at, bytes).with(view, at + Frames.HEADER_BYTES));
    }

    private void onOffer(ByteBuffer frame, int at, int id, boolean onCredit) throws ProtocolException {
        long bytes = frame.getLong(at + Frames.BYTES);
        if (bytes < 0) {
            throw new ProtocolException("it offered a message of " + bytes + " bytes");
        }
        if (offers.size() >= 2 * limits.offers()) {
            throw new ProtocolException("more than " + 2 * limits.offers() + " of its sends wait for a receive");
        }
        if (onCredit && bytes == 0) {
            throw new ProtocolException("it started a message of 0 bytes, which has no chunks");
        } else if (onCredit) {
            credit.charge(bytes);
        }
        Envelope offer = new Envelope(peer, id, onCredit).read(frame, at, bytes);
        if (granted.containsKey(id) || offers.putIfAbsent(id, offer) != null) {
            throw new ProtocolException("it offered message " + id + " twice");
        }

        listener.onEnvelope(offer);
    }

    private void onChunk(View view, int at, int id, int bytes) throws ProtocolException {
        Incoming receive = granted.get(id);
        if (receive == null) {
            // With no offer either, its receive has failed or it was dropped.
            Envelope early = offers.get(id);
            if (early != null && early.keep(view, at + Frames.HEADER_BYTES, bytes)) {
                offers.remove(id);
            }
            return;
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
            returnCredit(offer);
            offer.withdrawn();
        }
        Incoming receive = granted.remove(id);
        if (receive != null) {
            receive.end(Outcome.REFUSED);
        }
    }

    private void onNotice(ByteBuffer frame, int at, int bytes) throws ProtocolException {
        if (noticeBytes.size() + bytes > ControlCodec.MAX_BYTES) {
            throw new ProtocolException("a notice is longer than " + ControlCodec.MAX_BYTES + " bytes");
        }
        byte[] piece = new byte[bytes];
        frame.get(at + Frames.HEADER_BYTES, piece);
        noticeBytes.writeBytes(piece);
        if (frame.getLong(at + Frames.BYTES) <= bytes) {
            listener.onNotice(peer, takeNotice());
        }
    }

    private Notice takeNotice() throws ProtocolException {
        byte[] whole = noticeBytes.toByteArray();
        noticeBytes.reset();
        try {
            return ControlCodec.decode(whole, Notice.class);
        } catch (RuntimeException damaged) {
            ProtocolException refusal = new ProtocolException("it sent " + whole.length + " bytes that are no notice");
            refusal.initCause(damaged);
            throw refusal;
        }
    }

    /** Room for an eager message that has to wait. A peer that is one call ahead gets the same, still cached, each time. */
    View borrow(long bytes) {
        View kept = spare;
        if (bytes > kept.bytes() || bytes < kept.bytes() / 2) {
            return listener.allocate(bytes);
        }
        spare = View.EMPTY;
        return kept;
    }

    void giveBack(View room) {
        spare = room;
    }

    /** An eager message has been taken, so its sender may send as much again. */
    void consumed(long bytes) {
        credit.release(bytes);
    }

    /** Returns false, having ended the receive, if the offer no longer stands. */
    boolean grant(Envelope offer, Incoming receive) {
        if (!offers.remove(offer.id, offer)) {
            receive.end(peer.isGone() ? Outcome.PEER_GONE : Outcome.REFUSED);
            return false;
        }
        receive.id = offer.id;
        receive.granted = true;
        granted.put(offer.id, receive);
        returnCredit(offer);
        if (!offer.onCredit) {
            sendQueue.add(new Queued.Signal(Frames.GRANT, offer.id));
        }
        return true;
    }

    private void returnCredit(Envelope offer) {
        if (offer.onCredit) {
            consumed(offer.bytes());
        }
    }

    void answer(Envelope offer, int kind) {
        if (offers.remove(offer.id, offer)) {
            returnCredit(offer);
            sendQueue.add(new Queued.Signal(kind, offer.id));
        }
    }

    void forget(Incoming receive) {
        granted.remove(receive.id, receive);
    }

    /** Lets go of the link's memory. */
    void onLinkClosed() {
        eager = null;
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
