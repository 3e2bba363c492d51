package io.troupe.runtime.internal.link.tcp;

import io.troupe.runtime.internal.link.Pipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/** A socket without TLS. */
public record PlainPipe(SocketChannel socket) implements Pipe {
    @Override
    public int read(ByteBuffer into) throws IOException {
        return socket.read(into);
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        socket.write(from);
        return !from.hasRemaining();
    }

    @Override
    public boolean mayHoldInput() {
        return false;
    }

    @Override
    public int readAwaits() {
        return SelectionKey.OP_READ;
    }

    @Override
    public int writeAwaits() {
        return SelectionKey.OP_WRITE;
    }
}
