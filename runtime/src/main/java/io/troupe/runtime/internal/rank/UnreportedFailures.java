package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.request.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Failures that the program has not been told of, because it never asked or because the call had already returned. */
public final class UnreportedFailures {
    private static final int KEPT = 16;

    private record Entry(String call, Failure failure) {}

    private final List<Entry> entries = new ArrayList<>();
    private final List<Entry> provisional = new ArrayList<>();

    private boolean ignored;

    /** For a world whose every failure is made good by another world. Any thread may call. */
    public synchronized void ignoreAll() {
        ignored = true;
    }

    /** It counts until it is {@linkplain Failure#markReported reported}. Any thread may call. */
    public synchronized void add(String call, Failure failure) {
        entries.removeIf(entry -> entry.failure.isReported());
        if (!ignored && entries.size() < KEPT) {
            entries.add(new Entry(call, failure));
        }
    }

    /** A failure that is real only if the world ends before it has been marked reported. */
    public synchronized void addUnlessWithdrawn(String call, Failure failure) {
        provisional.removeIf(entry -> entry.failure.isReported());
        provisional.add(new Entry(call, failure));
    }

    synchronized @Nullable Failure takeAllAtEnd() {
        provisional.forEach(entry -> add(entry.call, entry.failure));
        return takeAll();
    }

    /** One failure that stands for them all, with the reason of the first. */
    synchronized @Nullable Failure takeAll() {
        List<Entry> untold =
                entries.stream().filter(entry -> !entry.failure.isReported()).toList();
        entries.clear();
        if (untold.isEmpty()) {
            return null;
        }
        String others = untold.size() == 1
                ? ""
                : untold.size() + (untold.size() == KEPT ? " or more" : "") + " calls went wrong; first, ";
        return untold.get(0).failure.prefixed(others + untold.get(0).call + " failed: ");
    }
}
