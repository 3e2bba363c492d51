package io.troupe.runtime.internal.link.shm;

/**
 * The size of one ring, and the most payload in one of its frames.
 *
 * @param ringBytes a power of two
 * @param chunkBytes a multiple of 16, and small enough that a drained ring always has room for a frame
 */
public record RingSize(int ringBytes, int chunkBytes) {
    public static final int MIN_RING_BYTES = 512;
    public static final int MAX_RING_BYTES = 64 << 20;

    private static final int MIN_CHUNKS_IN_RING = 8;

    private static final int SELF_RING_BYTES = 256 << 10;

    public RingSize {
        if (ringBytes < MIN_RING_BYTES || ringBytes > MAX_RING_BYTES || Integer.bitCount(ringBytes) != 1) {
            throw new IllegalArgumentException("a ring of " + ringBytes + " bytes is not a power of two from "
                    + MIN_RING_BYTES + " to " + MAX_RING_BYTES);
        }
        if (chunkBytes <= 0 || chunkBytes > ringBytes / MIN_CHUNKS_IN_RING || chunkBytes % 16 != 0) {
            throw new IllegalArgumentException("a chunk of " + chunkBytes + " bytes is not a multiple of 16 from 16 to "
                    + ringBytes / MIN_CHUNKS_IN_RING);
        }
    }

    /** Shrinks the chunk, if need be, to suit the ring. */
    public static RingSize fitting(int ringBytes, int chunkBytes) {
        return new RingSize(ringBytes, Math.min(chunkBytes, ringBytes / MIN_CHUNKS_IN_RING));
    }

    RingSize forSelf() {
        return fitting(Math.min(ringBytes, SELF_RING_BYTES), chunkBytes);
    }
}
