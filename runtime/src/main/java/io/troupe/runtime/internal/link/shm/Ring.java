package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a ring of frames with one writer and one reader.
 *
 * <p>A <i>slot</i> starts on a cache line and holds an 8-byte <i>prefix</i> and then a frame. The reader polls the
 * prefix, so a frame of up to 56 bytes reaches it in one cache miss. A slot never straddles the ring's end: a {@link
 * #WRAP} prefix sends the reader back to the start. After the slots comes the reader's <i>position</i>, the count of
 * bytes that it has finished with, and in which it has emptied every possible prefix.
 *
 * <p>A slot may instead hold only a <i>reference</i>: a prefix whose high half is the offset of a frame in the writer's {@link FramePool}.
 */
final class Ring {
    static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    static final int LINE_BYTES = 64;

    /** Keeps words with different writers apart: two lines, because processors prefetch lines in pairs. */
    static final int APART_BYTES = 2 * LINE_BYTES;

    static final int PREFIX_BYTES = 8;

    /** A prefix is one of these two, or the length of its frame plus one. */
    static final long EMPTY = 0;

    static final long WRAP = -1;

    /** In a reference: other readers have the frame too. */
    static final int SHARED = 1 << 30;

    private Ring() {}

    static int memoryBytes(int ringBytes) {
        return ringBytes + APART_BYTES;
    }

    static int maxFrameBytes(RingSize size) {
        return Link.HEADER_BYTES + size.chunkBytes();
    }

    static int slotBytes(int frameBytes) {
        return (PREFIX_BYTES + frameBytes + LINE_BYTES - 1) & -LINE_BYTES;
    }
}
