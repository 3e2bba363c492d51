package io.troupe.runtime.internal.protocol;

import io.troupe.runtime.TroupeException.Reason;
import java.util.BitSet;
import java.util.List;

/** News that every rank hears, by way of {@link Notice.Announced}. Ranks in it are the world's, unless it says otherwise. */
public sealed interface Announcement {
    /** The longest text, in characters. */
    int MAX_TEXT = 2000;

    /** Equal for announcements that tell the same news, of which only the first is passed on. */
    Object key();

    /**
     * A rank has died or cannot be reached.
     *
     * @param witness the rank that found so, which may be the same one
     * @param removed whether it is certain never to take part again
     * @param cannotConnect whether it seems to be running, but the witness can make no connection to it
     */
    record Lost(int rank, int witness, boolean removed, boolean cannotConnect, String reason) implements Announcement {
        public Lost {
            reason = clip(reason);
        }

        public Lost(int rank, int witness, boolean removed, String reason) {
            this(rank, witness, removed, false, reason);
        }

        @Override
        public Object key() {
            return new Lost(rank, 0, removed, "");
        }
    }

    /**
     * A rank that had departed is gone, and passes on no more news.
     *
     * @param linked the ranks that may yet have to read its last frames
     * @param nodeEnds whether its process is ending on purpose, so that the others may down its node
     */
    record Exited(int rank, BitSet linked, boolean nodeEnds) implements Announcement {
        @Override
        public Object key() {
            return rank;
        }
    }

    /** News for the members of one channel. */
    sealed interface OfChannel extends Announcement {
        long context();

        BitSet members();
    }

    /** Member {@code by} has revoked the channel. */
    record Revoked(long context, BitSet members, int by) implements OfChannel {
        @Override
        public Object key() {
            return List.of(context, members);
        }
    }

    /**
     * A collective has failed on some member, and so fails on all that are in it or have yet to enter it.
     *
     * @param member the one to blame, or negative
     * @param tellsFinished whether members that have finished it must be told too
     */
    record CollectiveFailed(
            long context, BitSet members, long number, Reason reason, int member, String text, boolean tellsFinished)
            implements OfChannel {
        public CollectiveFailed {
            text = clip(text);
        }

        @Override
        public Object key() {
            return List.of(context, members, number, tellsFinished);
        }
    }

    private static String clip(String text) {
        return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) : text;
    }
}
