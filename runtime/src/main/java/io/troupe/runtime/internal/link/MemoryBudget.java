package io.troupe.runtime.internal.link;

/** What is left of {@code troupe.memory-budget}, which all the worlds and links of a node share. Any thread may call. */
public final class MemoryBudget {
    private final long totalBytes;
    private long usedBytes;

    public MemoryBudget(long totalBytes) {
        this.totalBytes = totalBytes;
    }

    /** Takes as much of {@code bytes} as leaves {@code spareBytes} free, and returns how much that is. */
    public synchronized int takeUpTo(int bytes, long spareBytes) {
        int taken = (int) Math.max(0, Math.min(bytes, totalBytes - usedBytes - spareBytes));
        usedBytes += taken;
        return taken;
    }

    /** Takes all of {@code bytes} or nothing. */
    public synchronized boolean tryTake(int bytes) {
        boolean fits = bytes <= totalBytes - usedBytes;
        usedBytes += fits ? bytes : 0;
        return fits;
    }

    /** Counts memory that cannot be done without, even if it does not fit. */
    public synchronized void take(int bytes) {
        usedBytes += bytes;
    }

    public synchronized void giveBack(int bytes) {
        usedBytes -= bytes;
    }

    public long totalBytes() {
        return totalBytes;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }
}
