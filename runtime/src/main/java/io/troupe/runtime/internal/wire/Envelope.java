package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A message that has arrived and has no receive yet. Whoever is handed one must {@link #deliver}, {@link #discard} or
 * {@link #decline} it, and call {@link #retain} if that is not at once: until then it may stand for the next message too.
 */
public final class Envelope {
    private final Peer peer;
    private long context;
    private long tag;
    private long call;
    private long callBytes;
    private long bytes;
    final int id;

    /** Its payload comes without a grant, in one frame or in chunks. */
    final boolean onCredit;

    /** The part of the payload that has come: in the link's buffer, or {@link #copied} out of it. */
    private View payload = View.EMPTY;

    private int payloadAt;
    private long arrivedBytes;
    private boolean retained;
    private boolean copied;
    private @Nullable OutOfMemoryError noRoom;
    private boolean withdrawn;
    private @Nullable Runnable onWithdrawal;

    Envelope(Peer peer, int id, boolean onCredit) {
        this.peer = peer;
        this.id = id;
        this.onCredit = onCredit;
    }

    /** Takes what a frame says of its message. */
    Envelope read(ByteBuffer frame, int at, long messageBytes) {
        context = frame.getLong(at + Frames.CONTEXT);
        tag = frame.getLong(at + Frames.TAG);
        call = frame.getLong(at + Frames.CALL);
        callBytes = frame.getLong(at + Frames.CALL_BYTES);
        bytes = messageBytes;
        return this;
    }

    /** The whole payload is in the same frame. */
    Envelope with(View frame, int at) {
        if (payload != frame) {
            payload = frame;
        }
        payloadAt = at;
        arrivedBytes = bytes;
        return this;
    }

    boolean isRetained() {
        return retained;
    }

    public Peer peer() {
        return peer;
    }

    /** Its channel. */
    public long context() {
        return context;
    }

    /** The user's tag, or the number of its collective. */
    public long tag() {
        return tag;
    }

    /** The signature of its collective; 0 for a point-to-point message. */
    public long call() {
        return call;
    }

    /** The rest of that signature. */
    public long callBytes() {
        return callBytes;
    }

    public long bytes() {
        return bytes;
    }

    /**
     * Moves an eager payload out of the link. Credit bounds how much is held this way. If the heap has no room, the
     * message keeps its place, and the receive that matches it fails.
     */
    public void retain() {
        retained = true;
        if (!copied && arrivedBytes > 0) {
            copy(payload, payloadAt, 0, arrivedBytes);
        }
    }

    /** Holds a chunk that has come before the receive. Returns whether it is the last. */
    boolean keep(View from, int at, int length) throws ProtocolException {
        if (!onCredit || length > bytes - arrivedBytes) {
            throw new ProtocolException("it sent " + length + " bytes for which it had no grant");
        }
        copy(from, at, arrivedBytes, length);
        arrivedBytes += length;
        return isWhole();
    }

    private void copy(View from, int at, long toAt, long length) {
        try {
            if (!copied) {
                copied = true;
                payload = peer.receiver().borrow(bytes);
                payloadAt = 0;
            }
            if (noRoom == null) {
                View.copy(from, at, payload, toAt, length);
            }
        } catch (OutOfMemoryError e) {
            noRoom = e;
        }
    }

    private boolean isWhole() {
        return onCredit && arrivedBytes == bytes;
    }

    /** Sets what happens if the sender gives up its offer. */
    public void onWithdrawal(Runnable action) {
        onWithdrawal = action;
    }

    public boolean isWithdrawn() {
        return withdrawn;
    }

    void withdrawn() {
        withdrawn = true;
        if (onWithdrawal != null) {
            onWithdrawal.run();
        }
    }

    /** The receive is of this message's size. Its listener may hear before this returns. */
    public void deliver(Incoming receive) {
        if (isWhole()) {
            peer.receiver().consumed(bytes);
        } else if (!peer.receiver().grant(this, receive) || arrivedBytes == 0) {
            return;
        }
        if (noRoom != null) {
            receive.fail(noRoom);
        } else {
            receive.accept(payload, payloadAt, arrivedBytes);
            if (copied) {
                peer.receiver().giveBack(payload);
            }
        }
    }

    /** Drops the message; to its sender it was received. */
    public void discard() {
        drop(Frames.DISCARD);
    }

    /** Drops the message; a sender that is still waiting fails. */
    public void decline() {
        drop(Frames.DECLINE);
    }

    private void drop(int answer) {
        if (!isWhole()) {
            peer.receiver().answer(this, answer);
        } else {
            peer.receiver().consumed(bytes);
        }
    }
}
