package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;
import java.nio.ByteBuffer;

/** The writing end of a {@link Ring}. It looks at the reader's position only when the room it knew of runs out. */
final class RingWriter {
    private final ByteBuffer memory;
    private final int start;
    private final int ringBytes;
    private final int maxFrameBytes;
    private long position;

    /** The position that slots may reach. */
    private long limit;

    /** The frame last claimed, or refused. */
    private int frameBytes;

    /** The ring lies in the memory from {@code start} on. */
    RingWriter(ByteBuffer memory, int start, RingSize size) {
        this.memory = memory;
        this.start = start;
        this.ringBytes = size.ringBytes();
        this.maxFrameBytes = Ring.maxFrameBytes(size);
        this.limit = ringBytes;
    }

    ByteBuffer memory() {
        return memory;
    }

    long position() {
        return position;
    }

    long readerPosition() {
        return (long) Ring.WORD.getAcquire(memory, start + ringBytes);
    }

    int claim(int frameBytes) {
        Link.checkFrame(frameBytes, maxFrameBytes);
        this.frameBytes = frameBytes;
        int offset = offset();
        int slotBytes = Ring.slotBytes(frameBytes);
        if (position + slotBytes <= limit && offset + slotBytes <= ringBytes) {
            return start + offset + Ring.PREFIX_BYTES;
        }
        return claimAtEdge();
    }

    void commit() {
        publish(frameBytes + 1L, Ring.slotBytes(frameBytes));
    }

    /** In place of the empty frame last claimed. */
    void commitReference(int at, int bytes, boolean shared) {
        publish((long) at << Integer.SIZE | (shared ? Ring.SHARED : 0) | (bytes + 1), Ring.LINE_BYTES);
    }

    /** Whether the last claim would succeed now. */
    boolean hasRoom() {
        limit = readerPosition() + ringBytes;
        return position + bytesToSkip() + Ring.slotBytes(frameBytes) <= limit;
    }

    private int claimAtEdge() {
        if (!hasRoom()) {
            return Link.FULL;
        }
        int skipped = bytesToSkip();
        if (skipped > 0) {
            publish(Ring.WRAP, skipped);
        }
        return start + offset() + Ring.PREFIX_BYTES;
    }

    private int bytesToSkip() {
        int left = ringBytes - offset();
        return left < Ring.slotBytes(frameBytes) ? left : 0;
    }

    private void publish(long prefix, int slotBytes) {
        Ring.WORD.setRelease(memory, start + offset(), prefix);
        position += slotBytes;
    }

    private int offset() {
        return (int) position & (ringBytes - 1);
    }
}
