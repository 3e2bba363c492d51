package io.troupe.runtime.internal.wire;

/** One side of one message. Used under the progress lock. */
public abstract sealed class Transfer permits Outgoing, Incoming {
    /** How a transfer ended. */
    public enum Outcome {
        DONE,
        /** The peer has closed the channel, or gave up its side. */
        REFUSED,
        /** The peer is lost or has departed. */
        PEER_GONE
    }

    /** Hears once of a transfer's end, unless it was abandoned. */
    public interface Listener {
        void ended(Transfer transfer, Outcome outcome);
    }

    final Peer peer;
    final long at;
    final long bytes;
    private final Listener listener;
    long moved;
    int id;
    private boolean over;

    Transfer(Peer peer, long at, long bytes, Listener listener) {
        this.peer = peer;
        this.at = at;
        this.bytes = bytes;
        this.listener = listener;
    }

    public final Peer peer() {
        return peer;
    }

    public final long bytes() {
        return bytes;
    }

    public final boolean isOver() {
        return over;
    }

    /** From now on its memory is left alone and its listener hears nothing. */
    public final void abandon() {
        if (!over) {
            over = true;
            forget();
        }
    }

    abstract void forget();

    final void end(Outcome outcome) {
        if (!over) {
            over = true;
            listener.ended(this, outcome);
        }
    }
}
