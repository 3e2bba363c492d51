package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * Finds the frames in a stream. Nothing is ever moved: a read stops at the middle of the buffer, or at the end of the frame that lies
 * across it, and then the buffer is empty and starts afresh.
 */
final class FrameReader {
    private static final int MAX_FRAME_BYTES = Link.HEADER_BYTES + Link.MAX_CHUNK_BYTES;

    /** Hears of each prefix whose slot is whole, before its frame is handed over. */
    @FunctionalInterface
    interface PrefixHandler {
        void onPrefix(long prefix) throws IOException;
    }

    private final PrefixHandler prefixes;
    private int middle;
    private ByteBuffer frames;
    private ByteBuffer room;

    /** Where the first slot that has not been handed over starts. */
    private int start;

    private long delivered;

    FrameReader(int chunkBytes, PrefixHandler prefixes) {
        this.prefixes = prefixes;
        middle = Framing.slotBytes(Link.HEADER_BYTES + chunkBytes);
        frames = Framing.allocate(2 * middle);
        room = frames.duplicate().limit(middle);
    }

    ByteBuffer frames() {
        return frames;
    }

    /** Where the stream puts its next bytes, advancing the position. It is never full after {@link #deliver}. */
    ByteBuffer room() {
        return room;
    }

    /** The position after the last whole frame. */
    long delivered() {
        return delivered;
    }

    /** The position of the next byte, even in the middle of a frame, so that short-lived connections still make progress. */
    long received() {
        return delivered + room.position() - start;
    }

    /** The connection has ended. Part of a prefix is dropped, as it may be a signal's. */
    void onBreak() {
        if (room.position() - start < Framing.PREFIX_BYTES) {
            room.position(start);
        }
    }

    /** Hands over every frame that is whole. */
    void deliver(Link.FrameHandler handler) throws IOException {
        int end = room.position();
        while (end - start >= Framing.PREFIX_BYTES) {
            long prefix = frames.getLong(start);
            boolean signal = (prefix & Framing.SIGNAL) != 0;
            int frameBytes = signal ? 0 : checked(Framing.frameBytes(prefix));
            int slotBytes = Framing.slotBytes(frameBytes);
            if (start + slotBytes > end) {
                makeRoomFor(slotBytes);
                return;
            }
            int offset = start + Framing.PREFIX_BYTES;
            start += slotBytes;
            delivered += signal ? 0 : slotBytes;
            prefixes.onPrefix(prefix);
            if (!signal) {
                handler.onFrame(offset, frameBytes);
            }
        }
        if (start == end) {
            start = 0;
            room.position(0).limit(middle);
        }
    }

    private void makeRoomFor(int slotBytes) {
        if (slotBytes > middle) {
            // The peer has been given a larger chunk size.
            int larger = Math.max(slotBytes, 2 * middle);
            frames = Framing.allocate(2 * larger);
            room = frames.duplicate().put(room.flip().position(start));
            middle = larger;
            start = 0;
        }
        room.limit(Math.max(middle, start + slotBytes));
    }

    private static int checked(long frameBytes) throws ProtocolException {
        if (frameBytes > MAX_FRAME_BYTES) {
            throw new ProtocolException("it sent a frame of " + frameBytes + " bytes; the limit is " + MAX_FRAME_BYTES);
        }
        return (int) frameBytes;
    }
}
