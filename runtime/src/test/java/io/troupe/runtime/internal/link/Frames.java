package io.troupe.runtime.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** A seeded series of frames. A sender and a receiver each make the same one, so the receiver can check every byte. */
public final class Frames {
    private final Random random;
    private final int maxFrameBytes;

    private byte[] next;
    private int count;

    public Frames(long seed, int chunkBytes) {
        random = new Random(seed);
        maxFrameBytes = Link.HEADER_BYTES + chunkBytes;
        next = draw();
    }

    /** How many have been written or checked. */
    public int count() {
        return count;
    }

    public int nextBytes() {
        return next.length;
    }

    public void write(ByteBuffer buffer, int offset) {
        buffer.put(offset, next);
        advance(offset);
    }

    public void check(ByteBuffer buffer, int offset, int frameBytes) {
        byte[] actual = new byte[frameBytes];
        buffer.get(offset, actual);
        assertThat(Arrays.mismatch(actual, next))
                .as("first wrong byte of frame %d", count)
                .isEqualTo(-1);
        advance(offset);
    }

    private void advance(int offset) {
        assertThat(offset % 8).isZero();
        count++;
        next = draw();
    }

    private byte[] draw() {
        int bytes =
                switch (random.nextInt(4)) {
                    case 0 -> maxFrameBytes;
                    case 1 -> random.nextInt(maxFrameBytes);
                    default -> random.nextInt(66);
                };
        byte[] frame = new byte[bytes];
        random.nextBytes(frame);
        return frame;
    }
}
