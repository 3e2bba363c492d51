package io.troupe.runner.trace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Who kept the others waiting. In a collective it is the last rank to enter, for as long as each other rank was in the
 * call before it. In any other call it is the peer, for the whole call.
 */
final class Delays {
    private static final int RANKS_NAMED = 3;

    /** A rank that caused less than this share of the worst rank's delay is not named. */
    private static final double SHARE_NAMED = 0.1;

    private record CollectiveId(long series, long number) {}

    private final long[] inCollectives;
    private final long[] inOtherCalls;
    private final int[] timesLast;
    private int collectives;

    Delays(int ranks, List<Span> spans) {
        inCollectives = new long[ranks];
        inOtherCalls = new long[ranks];
        timesLast = new int[ranks];
        Map<CollectiveId, List<Span>> parts = new HashMap<>();
        for (Span span : spans) {
            if (span.number() >= 0) {
                parts.computeIfAbsent(new CollectiveId(span.series(), span.number()), id -> new ArrayList<>())
                        .add(span);
            } else if (span.awaited() >= 0 && span.awaited() != span.rank()) {
                inOtherCalls[span.awaited()] += span.end() - span.start();
            }
        }
        parts.values().stream().filter(collective -> collective.size() > 1).forEach(this::addCollective);
    }

    private void addCollective(List<Span> parts) {
        Span last = Collections.max(parts, Comparator.comparingLong(Span::start));
        collectives++;
        timesLast[last.rank()]++;
        parts.forEach(part -> inCollectives[last.rank()] += Math.min(part.end(), last.start()) - part.start());
    }

    /** The worst first. */
    List<String> lines() {
        long worst = IntStream.range(0, timesLast.length)
                .mapToLong(this::total)
                .max()
                .orElse(0);
        return IntStream.range(0, timesLast.length)
                .filter(rank -> total(rank) > SHARE_NAMED * (double) worst)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> -total(rank)))
                .limit(RANKS_NAMED)
                .map(this::line)
                .toList();
    }

    private long total(int rank) {
        return inCollectives[rank] + inOtherCalls[rank];
    }

    private String line(int rank) {
        return "rank " + rank + " kept the others waiting for " + seconds(total(rank)) + " in all: it was last into "
                + timesLast[rank] + " of " + collectives + " collectives"
                + (inOtherCalls[rank] == 0
                        ? ""
                        : ", and other calls waited " + seconds(inOtherCalls[rank]) + " for it");
    }

    private static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.3f s", (double) nanos / 1e9);
    }
}
