package io.troupe.runtime.internal.failure;

import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.protocol.Announcement;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One rank's knowledge of which ranks of its world are still there. Events and the time go in, and verdicts come out as
 * announcements. A verdict counts once it is {@linkplain #accept accepted}, whether it is this rank's or another's.
 */
public final class FailureDetector {
    private static final long REACHABLE = Long.MIN_VALUE;

    /** A rank with no entry is alive and has said nothing. */
    private static final class Entry {
        boolean departed;
        boolean removed;

        @Nullable
        String loss;

        int witness;

        long unreachableSinceNanos = REACHABLE;
    }

    private final int self;
    private final Optional<Duration> unreachableTimeout;
    private final Map<Integer, Entry> entries = new LinkedHashMap<>();

    /** @param unreachableTimeout empty if the cluster has a downing provider, whose verdict then decides */
    public FailureDetector(int self, Optional<Duration> unreachableTimeout) {
        this.self = self;
        this.unreachableTimeout = unreachableTimeout;
    }

    /** It has finished all that it started, and starts nothing more. */
    public boolean hasDeparted(int rank) {
        return has(rank, entry -> entry.departed);
    }

    /** It went without having departed. */
    public boolean isLost(int rank) {
        return has(rank, entry -> entry.loss != null && !entry.departed);
    }

    /** It is lost or has exited, so it passes on no news. A rank that has only departed still does. */
    public boolean isAbsent(int rank) {
        return has(rank, entry -> entry.loss != null || entry.removed);
    }

    /** It is certain never to take part again. A rank that is only lost may be running, cut off from this one. */
    public boolean isRemoved(int rank) {
        return has(rank, entry -> entry.removed);
    }

    /** The cluster cannot reach it, and has given no verdict yet. */
    public boolean isUnreachable(int rank) {
        return has(rank, entry -> entry.unreachableSinceNanos != REACHABLE && !entry.removed);
    }

    /** Whether no rank stays unreachable for ever. */
    public boolean awaitsClusterVerdicts() {
        return unreachableTimeout.isEmpty();
    }

    /** What became of each lost rank, in words that follow its name. */
    public Map<Integer, String> losses() {
        Map<Integer, String> losses = new LinkedHashMap<>();
        entries.forEach((rank, entry) -> {
            if (entry.loss != null && !entry.departed) {
                losses.put(rank, entry.loss);
            }
        });
        return losses;
    }

    public int countAbsent() {
        return (int) entries.keySet().stream().filter(this::isAbsent).count();
    }

    public void onDeparted(int rank) {
        entry(rank).departed = true;
    }

    public Optional<Announcement> onLinkFailed(int rank, LinkFailure failure) {
        return isAbsent(rank) ? Optional.empty() : Optional.of(verdict(rank, false, failure));
    }

    /** The cluster has removed its node, or the node says that it no longer has the world. */
    public Optional<Announcement> onRemoved(int rank, String reason) {
        return isRemoved(rank) ? Optional.empty() : Optional.of(verdict(rank, true, new LinkFailure(false, reason)));
    }

    /** Returns how soon {@link #onTime} will have a verdict on the rank, if nothing changes. */
    public Optional<Duration> onUnreachable(int rank, long nowNanos) {
        if (isUnreachable(rank)) {
            return Optional.empty();
        }
        entry(rank).unreachableSinceNanos = nowNanos;
        return unreachableTimeout;
    }

    public void onReachable(int rank) {
        if (isUnreachable(rank)) {
            entry(rank).unreachableSinceNanos = REACHABLE;
        }
    }

    public List<Announcement> onTime(long nowNanos) {
        List<Announcement> verdicts = new ArrayList<>();
        unreachableTimeout.ifPresent(timeout -> entries.forEach((rank, entry) -> {
            if (isUnreachable(rank) && !isAbsent(rank) && nowNanos - entry.unreachableSinceNanos >= timeout.toNanos()) {
                verdicts.add(verdict(
                        rank,
                        false,
                        new LinkFailure(
                                false,
                                "its node has been unreachable for " + Keys.seconds(timeout)
                                        + " (troupe.unreachable-timeout)")));
            }
        }));
        return verdicts;
    }

    /** A rank that wakes after its removal finds its links closed, and a peer that is behind with the news may pass that on. */
    public boolean believes(Announcement news) {
        return !(news instanceof Announcement.Lost lost && !lost.removed() && isDiscredited(lost.witness()));
    }

    /** It is lost on the word of a rank that is no longer believed, so other ranks may never hear of it. */
    public boolean isDisputed(int rank) {
        return isLost(rank) && has(rank, entry -> !entry.removed && isDiscredited(entry.witness));
    }

    private boolean isDiscredited(int witness) {
        return isLost(witness) && isRemoved(witness);
    }

    public void accept(Announcement.Lost lost) {
        Entry entry = entry(lost.rank());
        entry.removed |= lost.removed();
        if (entry.loss == null) {
            entry.witness = lost.witness();
            boolean hearsay = lost.witness() != self && !lost.removed();
            entry.loss = (lost.cannotConnect() ? "cannot be reached: " : "is lost: ")
                    + lost.reason()
                    + (hearsay ? ", as rank " + lost.witness() + " saw" : "");
        }
    }

    public void accept(Announcement.Exited exited) {
        Entry entry = entry(exited.rank());
        entry.departed |= entry.loss == null;
        entry.removed = true;
    }

    private Announcement verdict(int rank, boolean removed, LinkFailure cause) {
        return hasDeparted(rank)
                ? new Announcement.Exited(rank, new BitSet(), false)
                : new Announcement.Lost(rank, self, removed, cause.cannotConnect(), cause.reason());
    }

    private boolean has(int rank, Predicate<Entry> property) {
        Entry entry = entries.isEmpty() ? null : entries.get(rank);
        return entry != null && property.test(entry);
    }

    private Entry entry(int rank) {
        return entries.computeIfAbsent(rank, absent -> new Entry());
    }
}
