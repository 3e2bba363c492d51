package io.troupe.runtime.internal.link.shm;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * Wakes a sleeping peer with a byte on the pair's socket, at no system call while the peer is awake.
 *
 * <p>A sleeper writes what it awaits into the mapping and then looks at the rings; a waker changes a ring and then
 * looks at that word. Each has a full fence between its write and its read, so at least one sees the other.
 */
final class Doorbell {
    static final long NOTHING = 0;
    static final long FRAME = 1;
    static final long ROOM = 2;

    private final SocketChannel socket;
    private final ByteBuffer mapping;
    private final int ownWord;
    private final int peerWord;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(64);

    private long awaited = NOTHING;
    private boolean peerGone;

    Doorbell(SocketChannel socket, ByteBuffer mapping, int ownWord, int peerWord) {
        this.socket = socket;
        this.mapping = mapping;
        this.ownWord = ownWord;
        this.peerWord = peerWord;
    }

    void await(long events) {
        awaited = events;
        Ring.WORD.setOpaque(mapping, ownWord, events);
        VarHandle.fullFence();
    }

    void announce(long event) {
        VarHandle.fullFence();
        if (((long) Ring.WORD.getOpaque(mapping, peerWord) & event) != 0) {
            ring();
        }
    }

    /** Empties the socket, and learns whether the peer has closed it. */
    void listen() {
        try {
            int read = socket.read(bytes.clear());
            peerGone |= read < 0;
            if (read > 0 && awaited != NOTHING) {
                // The peer rings once for each request, and the thread that made this one may still be asleep.
                await(awaited);
            }
        } catch (IOException reset) {
            peerGone = true;
        }
    }

    boolean peerGone() {
        return peerGone;
    }

    private void ring() {
        if ((long) Ring.WORD.getAndSet(mapping, peerWord, NOTHING) == NOTHING) {
            return;
        }
        try {
            // A socket too full to take the byte will wake the peer anyway.
            socket.write(bytes.clear().limit(1));
        } catch (IOException reset) {
            peerGone = true;
        }
    }
}
