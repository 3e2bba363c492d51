package io.troupe.runtime.internal.protocol;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one rank is doing, of bounded size. Ranks in it are the world's.
 *
 * @param waits its calls in progress, the most telling first
 * @param finished its last calls, the latest first
 * @param positions its place in each collective that was asked about
 * @param holders for each of its channels that has something to hold, who holds it
 * @param aside what it is doing that is none of these, as words to follow "it"; or empty
 */
public record Snapshot(
        List<Wait> waits, List<Finished> finished, List<Position> positions, List<Holders> holders, String aside) {
    /** Names one collective call on all its ranks. */
    public record CollectiveId(long context, long number) {}

    /** How a call holds its rank up. */
    public enum Hold {
        /** A thread can go on only when it ends. */
        BLOCKS,
        /** A thread waits for it, but that says little of the rank: it listens, or waits for others too. */
        AWAITED,
        /** No thread is waiting for it. */
        BACKGROUND
    }

    /**
     * A call in progress.
     *
     * @param number its place among its channel's collectives, or negative
     * @param timed whether the call timeout applies to it
     * @param on the ranks that it needs next; empty if they are too many to list
     * @param any whether one of those is enough
     * @param resource what it wants from the one rank that it needs, which others may hold; or empty
     * @param site where the program awaits it and where it started it, such as "at Job.java:12"; or empty
     */
    public record Wait(
            String name,
            String channel,
            long context,
            long number,
            boolean timed,
            Hold hold,
            long ageNanos,
            List<Integer> on,
            boolean any,
            String resource,
            String site) {
        public boolean isCollective() {
            return number >= 0;
        }

        public CollectiveId id() {
            return new CollectiveId(context, number);
        }

        public boolean isSameCollective(Wait other) {
            return isCollective() && id().equals(other.id());
        }

        /** Whether taking long is a stall. A receive that nobody is blocked on may just be early. */
        public boolean canStall() {
            return timed || hold == Hold.BLOCKS || (hold == Hold.AWAITED && !any);
        }

        public String call() {
            return name + " on \"" + channel + "\"";
        }
    }

    public record Finished(String name, String channel, long agoNanos) {}

    /** With the signature that the rank entered the collective with, if it remembers. */
    public record Position(
            CollectiveId id, boolean entered, @Nullable Signature signature) {}

    public record Holders(long context, List<Integer> ranks) {}

    public static Snapshot only(String aside) {
        return new Snapshot(List.of(), List.of(), List.of(), List.of(), aside);
    }

    /** The call that a thread of the rank is waiting in, if any. */
    public Optional<Wait> awaited() {
        return waits.stream().filter(wait -> wait.hold() != Hold.BACKGROUND).findFirst();
    }

    public Optional<Position> positionIn(CollectiveId id) {
        return positions.stream().filter(position -> position.id().equals(id)).findFirst();
    }
}
