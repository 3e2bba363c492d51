package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Sockets;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a sleeping peer with a byte on the pair's socket, at no system call while the peer is awake.
 *
 * <p>A sleeper writes what it awaits into its outbox and then looks at the rings; a waker changes a ring and then looks
 * at that word. Each has a full fence between its write and its read, so at least one sees the other.
 */
final class Doorbell {
    static final long NOTHING = 0;
    static final long FRAME = 1;
    static final long ROOM = 2;

    /** The word after a side's own says that it has closed the link, which tells that from a break of the socket. */
    private static final int CLOSED = Long.BYTES;

    private final ByteBuffer own;
    private final int ownWord;
    private final ByteBuffer peers;
    private final int peerWord;
    private final ConnectionMonitor monitor;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(64);

    /** Null from a break until it is replaced. */
    private @Nullable SocketChannel socket;

    private long awaited = NOTHING;
    private boolean peerClosed;

    Doorbell(SocketChannel socket, ConnectionMonitor monitor, ShmLink.Pair pair) {
        this.socket = socket;
        this.monitor = monitor;
        this.own = pair.own().memory();
        this.ownWord = pair.own().layout().doorbellOf(pair.peers().owner());
        this.peers = pair.peers().memory();
        this.peerWord = pair.peers().layout().doorbellOf(pair.own().owner());
    }

    @Nullable
    SocketChannel socket() {
        return socket;
    }

    void await(long events) {
        awaited = events;
        Ring.WORD.setOpaque(own, ownWord, events);
        VarHandle.fullFence();
    }

    void announce(long event) {
        VarHandle.fullFence();
        if (((long) Ring.WORD.getOpaque(peers, peerWord) & event) != 0
                && (long) Ring.WORD.getAndSet(peers, peerWord, NOTHING) != NOTHING) {
            ring();
        }
    }

    /** Empties the socket, and learns whether it has ended. */
    void listen() {
        try {
            int read = socket == null ? 0 : socket.read(bytes.clear());
            if (read < 0) {
                onEnd(null);
            } else if (read > 0) {
                monitor.onHeard();
                // The peer rings once for each request, and the thread that made this one may still be asleep.
                await(awaited);
            }
        } catch (IOException reset) {
            onEnd(reset);
        }
    }

    boolean peerClosed() {
        return peerClosed;
    }

    void onTick() {
        listen();
        monitor.onTick();
        ring();
    }

    /** Rings, as a wake-up may have been lost with the old socket. */
    void replace(SocketChannel next) {
        closeSocket();
        socket = next;
        monitor.onReplaced();
        ring();
    }

    void close() {
        Ring.WORD.setVolatile(own, ownWord + CLOSED, 1L);
        closeSocket();
    }

    private void ring() {
        try {
            if (socket != null) {
                // A socket too full to take the byte will wake the peer anyway.
                socket.write(bytes.clear().limit(1));
            }
        } catch (IOException reset) {
            onEnd(reset);
        }
    }

    private void onEnd(@Nullable IOException cause) {
        closeSocket();
        peerClosed = (long) Ring.WORD.getVolatile(peers, peerWord + CLOSED) != 0;
        if (!peerClosed) {
            monitor.onBroken(cause);
        }
    }

    private void closeSocket() {
        if (socket != null) {
            Sockets.close(socket);
            socket = null;
        }
    }
}
