package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import org.jspecify.annotations.Nullable;

/**
 * A message that has arrived and has no receive yet. Whoever is handed one must {@link #deliver}, {@link #discard} or
 * {@link #decline} it, and call {@link #retain} if that is not at once.
 */
public final class Envelope {
    private final Peer peer;
    private final Address address;
    private final long bytes;
    final int id;

    /** Null in an offer. */
    private @Nullable View payload;

    private int payloadAt;
    private boolean retained;
    private boolean withdrawn;
    private @Nullable Runnable onWithdrawal;

    Envelope(Peer peer, Address address, long bytes, int id, @Nullable View payload, int payloadAt) {
        this.peer = peer;
        this.address = address;
        this.bytes = bytes;
        this.id = id;
        this.payload = payload;
        this.payloadAt = payloadAt;
    }

    public Peer peer() {
        return peer;
    }

    public Address address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** Moves an eager payload out of the link. Credit bounds how much is held this way. */
    public void retain() {
        if (payload != null && !retained) {
            View copy = peer.inbox().borrow(bytes);
            View.copy(payload, payloadAt, copy, 0, bytes);
            payload = copy;
            payloadAt = 0;
            retained = true;
        }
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
        if (payload == null) {
            peer.inbox().grant(this, receive);
        } else {
            peer.inbox().consumed(bytes);
            receive.accept(payload, payloadAt, bytes);
            if (retained) {
                peer.inbox().giveBack(payload);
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
        if (payload == null) {
            peer.inbox().answer(this, answer);
        } else {
            peer.inbox().consumed(bytes);
        }
    }
}
