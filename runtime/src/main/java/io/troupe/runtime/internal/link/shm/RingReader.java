package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link.FrameHandler;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The reading end of a {@link Ring}. It publishes its position once in each eighth of the ring. The writer of a drained
 * ring therefore knows of seven eighths, which hold the largest slot and the gap before a wrap.
 */
final class RingReader {
    private final ByteBuffer memory;
    private final int ringBytes;
    private final int maxFrameBytes;
    private final Runnable roomFreed;

    private long position;
    private long published;

    RingReader(ByteBuffer memory, RingSize size, Runnable roomFreed) {
        this.memory = memory;
        this.ringBytes = size.ringBytes();
        this.maxFrameBytes = Ring.maxFrameBytes(size);
        this.roomFreed = roomFreed;
    }

    ByteBuffer memory() {
        return memory;
    }

    boolean isEmpty() {
        return prefix() == Ring.EMPTY;
    }

    /**
     * Takes one slot, and returns whether there was one. Looking at the next would cost a cache miss before the caller
     * could act on this one, and might find a message whose receive the caller is just about to post.
     */
    boolean poll(FrameHandler handler) throws IOException {
        long prefix = prefix();
        if (prefix == Ring.EMPTY) {
            return false;
        }
        take(prefix, handler);
        return true;
    }

    private void take(long prefix, FrameHandler handler) throws IOException {
        int offset = offset();
        if (prefix == Ring.WRAP && offset > 0) {
            position += ringBytes - offset;
        } else {
            int frameBytes = checkedLength(prefix - 1, offset);
            handler.onFrame(offset + Ring.PREFIX_BYTES, frameBytes);
            position += Ring.slotBytes(frameBytes);
        }
        if (position - published >= ringBytes / 8) {
            publishPosition();
        }
    }

    private int checkedLength(long frameBytes, int offset) throws IOException {
        int most = Math.min(maxFrameBytes, ringBytes - offset - Ring.PREFIX_BYTES);
        if (frameBytes < 0 || frameBytes > most) {
            throw damaged(frameBytes, most);
        }
        return (int) frameBytes;
    }

    private static IOException damaged(long frameBytes, int most) {
        return new IOException("the shared ring holds a frame of " + frameBytes + " bytes; the limit is " + most);
    }

    /**
     * Any line may begin a slot in the next lap, so each loses what would look like a prefix. That also makes this core
     * the line's only owner, from which the writer takes it twice as fast as a shared one if their caches are apart.
     */
    private void publishPosition() {
        int start = (int) published & (ringBytes - 1);
        int end = start + (int) (position - published);
        clear(start, Math.min(end, ringBytes));
        clear(0, end - ringBytes);
        published = position;
        Ring.WORD.setRelease(memory, ringBytes, position);
        roomFreed.run();
    }

    private void clear(int from, int to) {
        for (int line = from; line < to; line += Ring.LINE_BYTES) {
            memory.putLong(line, Ring.EMPTY);
        }
    }

    private long prefix() {
        return (long) Ring.WORD.getAcquire(memory, offset());
    }

    private int offset() {
        return (int) position & (ringBytes - 1);
    }
}
