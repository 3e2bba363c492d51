package io.troupe.runtime;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A call could not be completed. The message names the call, this rank, and the peer that it depended on. */
public final class TroupeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why a call failed. Later releases may add reasons. */
    public enum Reason {
        /** A rank that the call needs has died or cannot be reached. */
        RANK_LOST,
        /** A rank that the call needs has closed its communicator, or its node has left. */
        RANK_LEFT,
        /** Another rank's part in the call was refused, was interrupted or threw. */
        PEER_FAILED,
        /** Ranks are in different calls. */
        MISMATCH,
        /** A message was longer than its receiver's data. */
        TRUNCATED,
        /** An operation on a dynamic window fell outside the memory that its target had attached. */
        OUT_OF_RANGE,
        /** A user's reduction threw on this rank; that is the cause. */
        OP_FAILED,
        /** A rank has revoked the communicator. */
        REVOKED,
        /** This rank's communicator or node closed under the call. */
        CLOSED,
        /** A time limit has passed. If it was that of an {@code await}, the request is still active. */
        TIMEOUT,
        /** The waiting thread was interrupted, and still has its flag. */
        INTERRUPTED,
        /** A file could not be opened, read or written. */
        IO,
        /** None of the above; see the message and the cause. */
        OTHER
    }

    private final Reason reason;
    private final int peer;

    /** A failure of which no one rank is the cause. */
    public TroupeException(Reason reason, String message) {
        this(reason, -1, message, null);
    }

    /** A negative {@code peer} means that no one rank is the cause. */
    public TroupeException(Reason reason, int peer, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
        this.peer = peer;
    }

    /** Why the call failed. Act on this: the message is for people, and may change. */
    public Reason reason() {
        return reason;
    }

    /** The rank that caused the failure, in the call's communicator, if one did. */
    public OptionalInt peer() {
        return peer < 0 ? OptionalInt.empty() : OptionalInt.of(peer);
    }
}
