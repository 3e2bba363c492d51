package io.troupe.runtime.internal.roster;

/**
 * News that one rank gives another. It follows the sender's data on their link if they have one, and else goes through
 * the cluster.
 *
 * @param context the channel that it is about
 * @param number a turn or a world rank, as its kind says
 */
public record Notice(Kind kind, long context, long number, String text) {
    /** The longest text, in characters. */
    public static final int MAX_TEXT = 2000;

    public Notice {
        text = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) : text;
    }

    public enum Kind {
        /** The sender closed the channel, having entered {@code number} turns. */
        CLOSED,
        /** The sender refused turn {@code number} before it moved any data. */
        REFUSED,
        /** Turn {@code number} went wrong, which even ranks that have finished it must hear. */
        FAILED,
        /** The ranks of turn {@code number} are in different calls. */
        MISMATCHED,
        /** Turn {@code number} took too long; the text is the report. */
        TIMED_OUT,
        REVOKED,
        /** World rank {@code number} is lost, which may be the sender or the receiver; the text says why. */
        LOST,
        /** The sender has closed the world and finished all that it started. */
        DEPARTED
    }
}
