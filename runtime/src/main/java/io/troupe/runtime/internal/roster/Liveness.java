package io.troupe.runtime.internal.roster;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the cluster says of a world's ranks, as opposed to what their links suggest. Any thread may use it. */
public final class Liveness {
    private final Set<Integer> removed = ConcurrentHashMap.newKeySet();
    private final Set<Integer> unreachable = ConcurrentHashMap.newKeySet();
    private final boolean givesVerdicts;

    public Liveness(boolean givesVerdicts) {
        this.givesVerdicts = givesVerdicts;
    }

    /** Whether the cluster has a downing provider, so that no rank stays unreachable for ever. */
    public boolean givesVerdicts() {
        return givesVerdicts;
    }

    public void remove(int rank) {
        removed.add(rank);
    }

    public void setReachable(int rank, boolean reachable) {
        if (reachable) {
            unreachable.remove(rank);
        } else {
            unreachable.add(rank);
        }
    }

    public boolean isRemoved(int rank) {
        return removed.contains(rank);
    }

    /** Unreachable, and with no verdict yet. */
    public boolean isUnreachable(int rank) {
        return unreachable.contains(rank) && !isRemoved(rank);
    }
}
