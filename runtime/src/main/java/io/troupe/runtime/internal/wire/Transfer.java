package io.troupe.runtime.internal.wire;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One side of one message at a time. Used under the progress lock. */
public abstract sealed class Transfer permits Outgoing, Incoming {
    /** How a transfer ended. */
    public enum Outcome {
        DONE,
        /** The peer has closed the channel, or gave up its side. */
        REFUSED,
        /** The peer is lost or has departed. */
        PEER_GONE,
        /** This rank's own memory could not be read, written or allocated; see {@link Transfer#fault}. */
        FAULT
    }

    /** Hears once of a transfer's end, unless it was abandoned. */
    public interface Listener {
        void ended(Transfer transfer, Outcome outcome);
    }

    private final Listener listener;
    Peer peer;
    long at;
    long bytes;
    long moved;
    int id;
    private boolean over;
    private @Nullable Throwable fault;

    Transfer(Peer peer, Listener listener) {
        this.peer = peer;
        this.listener = listener;
    }

    final void prepare(Peer other, long offset, long length) {
        if (peer != other) {
            peer = other;
        }
        at = offset;
        bytes = length;
        moved = 0;
        over = false;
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

    /** What was thrown, if it ended with {@link Outcome#FAULT}. */
    public final Throwable fault() {
        return Objects.requireNonNull(fault);
    }

    /** Takes it out of the peer's tables. */
    abstract void forget();

    final void fail(Throwable thrown) {
        fault = thrown;
        forget();
        end(Outcome.FAULT);
    }

    final void end(Outcome outcome) {
        if (!over) {
            over = true;
            listener.ended(this, outcome);
        }
    }
}
