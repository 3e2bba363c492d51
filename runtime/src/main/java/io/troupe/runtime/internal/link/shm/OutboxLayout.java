package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;

/**
 * Where things lie in a rank's <i>outbox</i>, the memory in which it writes for all the ranks on its host: a page that describes
 * it, the {@link FramePool}, and for each rank a <i>lane</i> of a {@link Doorbell} word and a {@link Ring}.
 *
 * @param poolBytes whole pages
 * @param chunkBytes the most payload in a frame of the pool
 * @param ringBytes of each lane's ring
 */
record OutboxLayout(int ranks, int poolBytes, int chunkBytes, int ringBytes) {
    static final int PAGE_BYTES = 1024;
    static final int POOL_START = PAGE_BYTES;

    /** What one world may take of a container's 64 MiB {@code /dev/shm}. */
    private static final int HOST_BUDGET_BYTES = 48 << 20;

    private static final int SYSTEM_PAGE_BYTES = 4096;
    private static final int LEAST_POOL_BYTES = 32 << 10;
    private static final int MAX_RING_BYTES = 64 << 10;
    private static final int MIN_CHUNKS_IN_POOL = 8;

    /** A frame with more goes into the pool, whose lines the reader need not empty. */
    private static final int MAX_RING_CHUNK_BYTES = 1024;

    /** The pool is as large as the setting, and the lanes a quarter of that, as far as the host's budget allows. */
    static OutboxLayout among(int ranks, RingSize setting) {
        int share = shareAmong(ranks);
        int forLanes = Math.min(setting.ringBytes() / 4, share / 5);
        int ring = Math.max(RingSize.MIN_RING_BYTES, Math.min(MAX_RING_BYTES, Integer.highestOneBit(forLanes / ranks)));
        int pool = Math.min(setting.ringBytes(), share - POOL_START - ranks * laneBytes(ring)) & -PAGE_BYTES;
        return new OutboxLayout(ranks, pool, Math.min(setting.chunkBytes(), pool / MIN_CHUNKS_IN_POOL), ring);
    }

    /** The most that an outbox takes, whatever its rank's settings. */
    static int shareAmong(int ranks) {
        int least = POOL_START + LEAST_POOL_BYTES + ranks * laneBytes(RingSize.MIN_RING_BYTES);
        return Math.max(HOST_BUDGET_BYTES / ranks, least + SYSTEM_PAGE_BYTES - 1) & -SYSTEM_PAGE_BYTES;
    }

    private static int laneBytes(int ringBytes) {
        return Ring.APART_BYTES + Ring.memoryBytes(ringBytes);
    }

    /** Whether {@link #among} could have made it. */
    boolean isSound() {
        return poolBytes >= PAGE_BYTES
                && poolBytes % PAGE_BYTES == 0
                && chunkBytes > 0
                && chunkBytes % 16 == 0
                && chunkBytes <= Math.min(Link.MAX_CHUNK_BYTES, poolBytes / MIN_CHUNKS_IN_POOL)
                && ringBytes >= RingSize.MIN_RING_BYTES
                && ringBytes <= MAX_RING_BYTES
                && Integer.bitCount(ringBytes) == 1
                && poolBytes <= shareAmong(ranks) - POOL_START - ranks * laneBytes(ringBytes);
    }

    int bytes() {
        return doorbellOf(ranks);
    }

    RingSize ring() {
        return RingSize.fitting(ringBytes, Math.min(chunkBytes, MAX_RING_CHUNK_BYTES));
    }

    int doorbellOf(int reader) {
        return POOL_START + poolBytes + reader * laneBytes(ringBytes);
    }

    int ringOf(int reader) {
        return doorbellOf(reader) + Ring.APART_BYTES;
    }
}
