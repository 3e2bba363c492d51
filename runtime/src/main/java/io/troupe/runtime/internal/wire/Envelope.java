package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * A message that has arrived and has no receive yet. Whoever is handed one must {@link #deliver}, {@link #discard} or
 * {@link #decline} it, and call {@link #retain} if that is not at once.
 */
public final class Envelope {
    private final Peer peer;
    private final MessageHeader header;
    private final long bytes;
    final int id;

    /** Its payload comes without a grant, in one frame or in chunks. */
    final boolean onCredit;

    /** The part of the payload that has come: in the link's buffer, or {@link #copied} out of it. */
    private View payload = View.EMPTY;

    private int payloadAt;
    private long arrivedBytes;
    private boolean copied;
    private @Nullable OutOfMemoryError noRoom;
    private boolean withdrawn;
    private @Nullable Runnable onWithdrawal;

    /** Of a message whose payload comes later. */
    Envelope(Peer peer, MessageHeader header, long bytes, int id, boolean onCredit) {
        this.peer = peer;
        this.header = header;
        this.bytes = bytes;
        this.id = id;
        this.onCredit = onCredit;
    }

    /** Of a message that has come in one frame. */
    Envelope(Peer peer, MessageHeader header, long bytes, View frame, int payloadAt) {
        this(peer, header, bytes, 0, true);
        this.payload = frame;
        this.payloadAt = payloadAt;
        this.arrivedBytes = bytes;
    }

    public Peer peer() {
        return peer;
    }

    public MessageHeader header() {
        return header;
    }

    public long bytes() {
        return bytes;
    }

    /**
     * Moves an eager payload out of the link. Credit bounds how much is held this way. If the heap has no room, the
     * message keeps its place, and the receive that matches it fails.
     */
    public void retain() {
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
