package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.settings.Settings;
import java.net.ProtocolException;

/** The bytes of messages that a pair may send each other ahead of their receives, as one of the two sees it. */
final class Credit {
    /** What a message costs beside its payload, so that empty ones are bounded too. */
    private static final int ENVELOPE_BYTES = 256;

    private final FlowLimits limits;

    /** What this rank may still send. */
    private long left;

    /** Whether all that the peer has sent, which may return credit, has been read since this rank last spent some. */
    private boolean current;

    /** The most that this rank holds for the peer. */
    private int granted;

    private long held;
    private int owed;

    Credit(FlowLimits limits) {
        this.limits = limits;
        this.left = limits.firstCredit();
        this.granted = limits.firstCredit();
    }

    // As the sender.

    boolean covers(long bytes) {
        return bytes <= left - ENVELOPE_BYTES;
    }

    boolean isCurrent() {
        return current;
    }

    void onLinkDry() {
        current = true;
    }

    void spend(long bytes) {
        left -= bytes + ENVELOPE_BYTES;
        current = false;
    }

    void onReturned(int bytes) throws ProtocolException {
        left += bytes;
        if (bytes < 0 || left > Settings.MAX_EAGER_CREDIT) {
            throw new ProtocolException("it returned " + bytes + " bytes of credit that it was never given");
        }
    }

    // As the receiver.

    /** Grants what the budget allows. A quarter of that is left to the links' buffers. */
    void open(MemoryBudget budget) {
        budget.take(granted);
        int more = budget.takeUpTo(limits.wantedCredit() - granted, budget.totalBytes() / 4);
        granted += more;
        owed += more;
    }

    void close(MemoryBudget budget) {
        budget.giveBack(granted);
    }

    void charge(long bytes) throws ProtocolException {
        if (bytes > granted - held - ENVELOPE_BYTES) {
            throw new ProtocolException("it sent more than its credit of " + granted + " bytes");
        }
        held += bytes + ENVELOPE_BYTES;
    }

    /** A message has been taken, so its sender may send as much again. */
    void release(long bytes) {
        held -= bytes + ENVELOPE_BYTES;
        owed += (int) bytes + ENVELOPE_BYTES;
    }

    /** Credit rides on the next eager message, or goes alone once much of it is owed. */
    boolean isDue() {
        return owed >= granted >> (limits.acrossNetwork() ? 3 : 1);
    }

    int takeOwed() {
        int bytes = owed;
        owed = 0;
        return bytes;
    }
}
