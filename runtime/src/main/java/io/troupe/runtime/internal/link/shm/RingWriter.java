package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;
import java.nio.ByteBuffer;

/** The writing end of a {@link Ring}. It looks at the reader's position only when the room it knew of runs out. */
final class RingWriter {
    private final ByteBuffer memory;
    private final int ringBytes;
    private final int maxFrameBytes;

    private long position;

    /** The position that slots may reach, which leaves a line for the prefix after the last. */
    private long limit;

    /** A position ahead whose prefix is empty already. */
    private long cleared;

    /** The frame last claimed, or refused. */
    private int frameBytes;

    RingWriter(ByteBuffer memory, RingSize size) {
        this.memory = memory;
        this.ringBytes = size.ringBytes();
        this.maxFrameBytes = Ring.maxFrameBytes(size);
        this.limit = (long) ringBytes - Ring.LINE_BYTES;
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
        limit = (long) Ring.WORD.getAcquire(memory, ringBytes) + ringBytes - Ring.LINE_BYTES;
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
        long next = position + slotBytes;
        // The next prefix may hold payload of the last lap, which the reader must not take for a length.
        if (next != cleared) {
            Ring.WORD.set(memory, offset(next), Ring.EMPTY);
        }
        Ring.WORD.setRelease(memory, offset(position), prefix);
        position = next;
        // If the next slot is as long as this one, its publication need not wait for a second cache line.
        if (next + slotBytes <= limit && slotBytes <= Ring.APART_BYTES) {
            cleared = next + slotBytes;
            Ring.WORD.set(memory, offset(cleared), Ring.EMPTY);
        }
    }

    private int offset(long at) {
        return (int) at & (ringBytes - 1);
    }
}
