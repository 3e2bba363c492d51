package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;
import java.nio.ByteBuffer;

/** The writing end of a {@link Ring}. It looks at the reader's position only when the room it knew of runs out. */
final class RingWriter {
    private final ByteBuffer memory;
    private final int ringBytes;
    private final int maxFrameBytes;

    private long position;

    /** The position that slots may reach. */
    private long limit;

    /** The frame last claimed, or refused. */
    private int frameBytes;

    RingWriter(ByteBuffer memory, RingSize size) {
        this.memory = memory;
        this.ringBytes = size.ringBytes();
        this.maxFrameBytes = Ring.maxFrameBytes(size);
        this.limit = ringBytes;
    }

    ByteBuffer memory() {
        return memory;
    }

    int claim(int frameBytes) {
        Link.checkFrame(frameBytes, maxFrameBytes);
        this.frameBytes = frameBytes;
        int offset = offset(position);
        int slotBytes = Ring.slotBytes(frameBytes);
        if (position + slotBytes <= limit && offset + slotBytes <= ringBytes) {
            return offset + Ring.PREFIX_BYTES;
        }
        return claimAtEdge();
    }

    /** Returns the length of the frame that it published. */
    int commit() {
        publish(frameBytes + 1L, Ring.slotBytes(frameBytes));
        return frameBytes;
    }

    /** Whether the last claim would succeed now. */
    boolean hasRoom() {
        limit = (long) Ring.WORD.getAcquire(memory, ringBytes) + ringBytes;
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
        return offset(position) + Ring.PREFIX_BYTES;
    }

    private int bytesToSkip() {
        int left = ringBytes - offset(position);
        return left < Ring.slotBytes(frameBytes) ? left : 0;
    }

    private void publish(long prefix, int slotBytes) {

        Ring.WORD.setRelease(memory, offset(position), prefix);
        position += slotBytes;
    }

    private int offset(long at) {
        return (int) at & (ringBytes - 1);
    }
}
