package io.troupe.rma.internal.server;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;

/**
 * A window's lock on one rank. It is granted strictly in the order of asking, so a stream of shared holders cannot starve
 * a rank that wants it alone.
 */
public final class LockQueue {
    public static final int NOBODY = -1;

    /** Tells a rank that the lock is its own. */
    public interface Grants {
        /** The last is a rank that left while it held the lock, or {@link #NOBODY}. */
        void grant(int rank, long ticket, int abandonedBy);
    }

    private record Waiter(int rank, boolean exclusive, long ticket) {}

    private final Grants grants;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private final BitSet holders = new BitSet();
    private final BitSet told = new BitSet();
    private boolean heldExclusively;
    private int abandonedBy = NOBODY;

    public LockQueue(Grants grants) {
        this.grants = grants;
    }

    public List<Integer> holders() {
        return holders.stream().boxed().toList();
    }

    /** A rank has one place at most: asking again gives up the old one. */
    public void request(int rank, boolean exclusive, long ticket) {
        remove(rank);
        waiters.add(new Waiter(rank, exclusive, ticket));
        grantInTurn();
    }

    /** The news of an abandonment is repeated until a holder that heard it has {@code used} the lock. */
    public void release(int rank, boolean used) {
        if (used && told.get(rank)) {
            abandonedBy = NOBODY;
        }
        remove(rank);
        grantInTurn();
    }

    /** The rank will never unlock. */
    public void abandon(int rank) {
        if (holders.get(rank)) {
            abandonedBy = rank;
            told.clear();
        }
        release(rank, false);
    }

    private void remove(int rank) {
        holders.clear(rank);
        told.clear(rank);
        waiters.removeIf(waiter -> waiter.rank == rank);
    }

    private void grantInTurn() {
        while (!waiters.isEmpty() && (holders.isEmpty() || !(heldExclusively || waiters.element().exclusive))) {
            Waiter next = waiters.remove();
            holders.set(next.rank);
            told.set(next.rank, abandonedBy != NOBODY);
            heldExclusively = next.exclusive;
            grants.grant(next.rank, next.ticket, abandonedBy);
        }
    }
}
