package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.MemoryBudget;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * The slots that the peer has not acknowledged, in a ring that grows within the node's budget. A slot is never split, so one that
 * does not fit before the end begins a new <i>lap</i>. So does one that finds the ring empty, whose start is likely to be cached.
 */
final class SendBuffer {
    private final int leastBytes;
    private final MemoryBudget budget;
    private ByteBuffer ring;
    private ByteBuffer unsent;

    /** The JVM takes half a second to refuse direct memory, so it is not asked again until the link has been idle. */
    private boolean refused;

    private boolean stunted;

    // Positions in the stream.
    private long acknowledged;
    private long sent;
    private long committed;
    private long lap;
    private long lastLap;

    /** The budget pays only for what the ring grows by. */
    SendBuffer(int leastBytes, MemoryBudget budget) {
        this.leastBytes = leastBytes;
        this.budget = budget;
        ring = Framing.allocate(leastBytes);
        unsent = ring.duplicate();
    }

    ByteBuffer ring() {
        return ring;
    }

    long acknowledged() {
        return acknowledged;
    }

    long sent() {
        return sent;
    }

    long committed() {
        return committed;
    }

    long unacknowledgedBytes() {
        return committed - acknowledged;
    }

    long unsentBytes() {
        return committed - sent;
    }

    boolean fits(int slotBytes) {
        return fitsInLap(slotBytes) || acknowledged == committed || acknowledged - lap >= slotBytes;
    }

    private boolean fitsInLap(int slotBytes) {
        return committed - lap + slotBytes <= (acknowledged < lap ? acknowledged - lastLap : ring.capacity());
    }

    /** Returns the offset of a slot that {@link #fits}. */
    int claim(int slotBytes) {
        if (acknowledged == committed || !fitsInLap(slotBytes)) {
            lastLap = lap;
            lap = committed;
        }
        return (int) (committed - lap);
    }

    void commit(int slotBytes) {
        committed += slotBytes;
    }

    /** The next bytes to send that lie together. */
    ByteBuffer unsent() {
        return between(sent, committed);
    }

    private ByteBuffer between(long from, long to) {
        long base = from < lap ? lastLap : lap;
        return unsent.limit((int) ((from < lap ? lap : to) - base)).position((int) (from - base));
    }

    void onSent(int bytes) {
        sent += bytes;
    }

    /** Frees what comes before the position, and returns whether there was any. */
    boolean acknowledge(long position) throws ProtocolException {
        if (position > committed) {
            throw new ProtocolException("it acknowledged " + position + " bytes of " + committed);
        }
        boolean news = position > acknowledged;
        if (news) {
            acknowledged = position;
            sent = Math.max(sent, position);
        }
        return news;
    }

    /** All that is unacknowledged is to be sent again. */
    void rewind() {
        sent = acknowledged;
    }

    /** Doubles the ring if the budget and the JVM allow, and returns whether they did. */
    boolean grow() {
        int moreBytes = ring.capacity();
        stunted = refused || !budget.tryTake(moreBytes);
        if (!stunted && !moveTo(2 * moreBytes)) {
            budget.giveBack(moreBytes);
            stunted = true;
        }
        return !stunted;
    }

    /** Whether it could not grow when it last had to. */
    boolean isStunted() {
        return stunted;
    }

    /** Gives back what the ring has grown by, if it is empty. */
    void shrink() {
        int moreBytes = ring.capacity() - leastBytes;
        refused = false;
        if (moreBytes > 0 && acknowledged == committed && moveTo(leastBytes)) {
            budget.giveBack(moreBytes);
        }
    }

    private boolean moveTo(int bytes) {
        ByteBuffer other;
        try {
            other = Framing.allocate(bytes);
        } catch (OutOfMemoryError e) {
            refused = true;
            return false;
        }
        // Part of a slot may have been acknowledged, and later slots must still start at multiples of 8.
        long start = acknowledged & -8;
        ByteBuffer copy = other.duplicate().position((int) (acknowledged - start));
        while (start + copy.position() < committed) {
            copy.put(between(start + copy.position(), committed));
        }
        ring = other;
        unsent = copy;
        lap = start;
        return true;
    }

    /** Once only. */
    void release() {
        budget.giveBack(ring.capacity() - leastBytes);
    }
}
