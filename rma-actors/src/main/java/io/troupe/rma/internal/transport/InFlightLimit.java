package io.troupe.rma.internal.transport;

/** How much may be unanswered between one origin and one target, in {@link Format#cost}. Both work out the same. */
final class InFlightLimit {
    /** Within a host an answer comes at once, and more would only push data out of the cache. */
    private static final int LEAST_BYTES = 512 << 10;

    /** An answer from another host takes a round trip. In 1 ms, a port of 25 Gbit/s carries 3 MB. */
    private static final int MOST_BYTES = 4 << 20;

    /** A target may have to hold the answers to all its origins' fetches, so in a large window they share this. */
    private static final int TARGET_BYTES = 64 << 20;

    private InFlightLimit() {}

    static int bytes(boolean sameHost, int ranks) {
        return sameHost ? LEAST_BYTES : Math.max(LEAST_BYTES, Math.min(MOST_BYTES, TARGET_BYTES / ranks));
    }
}
