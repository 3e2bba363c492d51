package io.troupe.runtime.internal.link.stream;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Frames on a stream of bytes. Each <i>slot</i> is an 8-byte length, the frame, and padding to a multiple of 8. */
final class Framing {
    static final int PREFIX_BYTES = 8;

    private Framing() {}

    static int slotBytes(int frameBytes) {
        return (PREFIX_BYTES + frameBytes + 7) & -8;
    }

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
