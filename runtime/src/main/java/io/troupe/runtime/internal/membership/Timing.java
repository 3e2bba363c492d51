package io.troupe.runtime.internal.membership;

import java.util.concurrent.TimeUnit;

/** A membership's times, in nanoseconds. All follow from how long a silent member is waited for. */
public record Timing(long silence) {

    private static final long SLOWEST_BEAT = TimeUnit.SECONDS.toNanos(30);

    /** Between heartbeats. */
    long beat() {
        return silence / 6;
    }

    /** Between heartbeats to a node that has been silent for so long. Each one costs Artery a try to connect. */
    long beatAfter(long silent) {
        return Math.max(beat(), Math.min(silent / 4, SLOWEST_BEAT));
    }

    /** Between looks at the time. */
    public long tick() {
        return silence / 60;
    }

    /** For a member to answer after its link has broken. */
    long answer() {
        return silence / 12;
    }

    /** For the members of another group to be heard, after the first of them is. */
    public long settling() {
        return 2 * beat();
    }
}
