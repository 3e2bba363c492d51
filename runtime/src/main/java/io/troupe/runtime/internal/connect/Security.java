package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.link.tcp.PlainPipe;
import io.troupe.runtime.internal.protocol.Endpoint;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** Whether a node's sockets speak TLS. Called on the connector's thread. */
interface Security {
    Security NONE = new Security() {
        @Override
        public Pipe dialled(SocketChannel socket, Endpoint peer) {
            return new PlainPipe(socket);
        }

        @Override
        public Pipe accepted(SocketChannel socket, Endpoint own) {
            return new PlainPipe(socket);
        }
    };

    Pipe dialled(SocketChannel socket, Endpoint peer) throws IOException;

    Pipe accepted(SocketChannel socket, Endpoint own) throws IOException;
}
