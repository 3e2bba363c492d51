package io.troupe.runner.job;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Limits how fast an elastic job's members are replaced, so that a program that crashes its JVM cannot do so for ever. */
final class Replacements {
    private static final Duration WINDOW = Duration.ofMinutes(1);

    /** Beyond one for each member. */
    private static final int SPARE = 10;

    private final int most;
    private final Deque<Long> recentNanos = new ArrayDeque<>();

    Replacements(int members) {
        this.most = members + SPARE;
    }

    int mostInAMinute() {
        return most;
    }

    /** Counts one, if it is allowed now. */
    boolean take(long nowNanos) {
        recentNanos.removeIf(nanos -> nowNanos - nanos >= WINDOW.toNanos());
        return recentNanos.size() < most && recentNanos.add(nowNanos);
    }
}
