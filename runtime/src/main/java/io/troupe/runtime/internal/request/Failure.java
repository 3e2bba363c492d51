package io.troupe.runtime.internal.request;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Why calls fail. It becomes an exception on the thread that asks, so that the stack trace is the caller's.
 *
 * @param peer the rank to blame, in the call's channel, or negative
 */
public record Failure(
        Reason reason, int peer, String text, @Nullable Throwable cause) {
    public static Failure of(Reason reason, String text) {
        return new Failure(reason, -1, text, null);
    }

    public static Failure of(Reason reason, int peer, String text) {
        return new Failure(reason, peer, text, null);
    }

    public Failure prefixed(String prefix) {
        return new Failure(reason, peer, prefix + text, cause);
    }

    public TroupeException in(String call) {
        return new TroupeException(reason, peer, call + " failed: " + text, cause);
    }
}
