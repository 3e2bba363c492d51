package io.troupe.runtime.internal.link;

import java.io.Closeable;
import java.io.IOException;
import org.slf4j.LoggerFactory;

/** Closes what nobody could do anything more about. */
public final class Sockets {
    private Sockets() {}

    public static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(Sockets.class).debug("Cannot close {}", socket, e);
        }
    }
}
