package io.troupe.runtime.internal.link;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The bytes of a connected, non-blocking socket, in the clear or through TLS. An interrupt does not close it. */
public non-sealed interface Pipe extends Connection {
    SocketChannel socket();

    /** Returns the count of bytes read, which may be 0, or -1 at the end of the stream. */
    int read(ByteBuffer into) throws IOException;

    /** Writes what it can, and returns whether all, from earlier calls too, has reached the operating system. */
    boolean write(ByteBuffer from) throws IOException;

    /** Whether a read may return bytes although the socket has none. */
    boolean mayHoldInput();

    /** The selection operation that the last unfinished read waits for. */
    int readAwaits();

    /** The selection operation that the last unfinished write waits for. */
    int writeAwaits();

    @Override
    default void abort() {
        Sockets.close(socket());
    }
}
