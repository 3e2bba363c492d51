package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link.FrameHandler;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The reading end of a {@link Ring}. It publishes its position once in each eighth of the ring. The writer of a drained
 * ring therefore knows of seven eighths, which hold the largest slot and the gap before a wrap. It also does so once
 * it has read a sixteenth of the pool, or some of it and then finds nothing more.
 */
final class RingReader {
    private final ByteBuffer memory;
    private final int start;
    private final int poolBytes;
    private final int ringBytes;
    private final int maxFrameBytes;
    private final Runnable roomFreed;

    private long position;
    private long published;

    /** Of the frames in the pool that it has read since. */
    private int borrowedBytes;

    /** The ring lies in the memory from {@code start} on, after a pool if there is one. */
    RingReader(ByteBuffer memory, int start, RingSize size, int poolBytes, Runnable roomFreed) {
        this.memory = memory;
        this.start = start;
        this.poolBytes = poolBytes;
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
            if (borrowedBytes > 0) {
                publishPosition();
            }
            return false;
        }
        take(prefix, handler);
        return true;
    }

    private void take(long prefix, FrameHandler handler) throws IOException {
        int offset = offset();
        if (prefix == Ring.WRAP && offset > 0) {
            position += ringBytes - offset;
        } else if (prefix > Integer.MAX_VALUE) {
            follow(prefix, handler);
        } else {
            int frameBytes = checkedLength(prefix - 1, offset);
            handler.onFrame(start + offset + Ring.PREFIX_BYTES, frameBytes);
            position += Ring.slotBytes(frameBytes);
        }
        if (position - published >= ringBytes / 8 || borrowedBytes > poolBytes / 16) {
            publishPosition();
        }
    }

    private void follow(long reference, FrameHandler handler) throws IOException {
        int at = (int) (reference >>> Integer.SIZE);
        int frameBytes = ((int) reference & ~Ring.SHARED) - 1;
        boolean inPool = at >= OutboxLayout.POOL_START && at % Long.BYTES == 0;
        int most = inPool ? Math.max(0, OutboxLayout.POOL_START + poolBytes - at) : 0;
        if (frameBytes <= 0 || frameBytes > most) {
            throw damaged(frameBytes, most);
        }
        handler.onFrame(at, frameBytes);
        if (Processor.PREFERS_OWNED_LINES && (reference & Ring.SHARED) == 0) {
            clear(at, at + frameBytes - Long.BYTES);
        }
        position += Ring.LINE_BYTES;
        borrowedBytes += frameBytes;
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

    /** Any line may begin a slot in the next lap, so each loses what would look like a prefix. */
    private void publishPosition() {
        int from = (int) published & (ringBytes - 1);
        int end = from + (int) (position - published);
        clear(start + from, start + Math.min(end, ringBytes));
        clear(start, start + end - ringBytes);
        published = position;
        borrowedBytes = 0;
        Ring.WORD.setRelease(memory, start + ringBytes, position);
        roomFreed.run();
    }

    private void clear(int from, int to) {
        for (int line = from; line < to; line += Ring.LINE_BYTES) {
            memory.putLong(line, Ring.EMPTY);
        }
    }

    private long prefix() {
        return (long) Ring.WORD.getAcquire(memory, start + offset());
    }

    private int offset() {
        return (int) position & (ringBytes - 1);
    }
}
