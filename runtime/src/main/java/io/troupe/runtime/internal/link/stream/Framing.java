package io.troupe.runtime.internal.link.stream;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Frames on a stream of bytes. Each <i>slot</i> is an 8-byte prefix, the frame, and padding to a multiple of 8. A frame's number is
 * its <i>position</i>: how many bytes of slots came before it since the link was made.
 *
 * <p>The prefix holds the frame's length, flags, and the low half of the position that its sender has received up to.
 */
final class Framing {
    static final int PREFIX_BYTES = 8;

    /** The sender wants an acknowledgement now. */
    static final int ASK = 1 << 24;

    /** A prefix with no frame. It takes up no position, and so is neither acknowledged nor sent again. */
    static final int SIGNAL = 1 << 25;

    /** With {@link #SIGNAL}: the sender has closed the link. */
    static final int END = 1 << 26;

    private Framing() {}

    static int slotBytes(int frameBytes) {
        return (PREFIX_BYTES + frameBytes + 7) & -8;
    }

    static long prefix(int frameBytes, int flags, long received) {
        return received << Integer.SIZE | flags | frameBytes;
    }

    /** Unknown flags make it too large. */
    static long frameBytes(long prefix) {
        return Integer.toUnsignedLong((int) prefix & ~(ASK | SIGNAL | END));
    }

    /** The position that a prefix acknowledges, given one that is near it. */
    static long received(long prefix, long near) {
        return near + ((int) (prefix >>> Integer.SIZE) - (int) near);
    }

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
