package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeCodec.VersionException;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.link.Sockets;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One side of an exchange of {@link HandshakeMessage}s on a socket. It runs on the connector's thread, and never blocks. */
abstract sealed class Handshake permits OutgoingHandshake, IncomingHandshake {
    @FunctionalInterface
    interface Action {
        void run() throws IOException;
    }

    @FunctionalInterface
    interface Reaction {
        void to(HandshakeMessage message) throws IOException;
    }

    final ConnectorContext context;

    private @Nullable SocketChannel socket;
    private @Nullable SelectionKey key;
    private @Nullable Pipe pipe;

    private Action onReady = () -> {};
    private boolean over;

    Handshake(ConnectorContext context) {
        this.context = context;
    }

    /** The handshake went wrong, and has been abandoned. */
    abstract void failed(Throwable cause);

    void onOtherVersion(VersionException mismatch) throws IOException {
        throw mismatch;
    }

    /** Frees the socket, telling nobody. */
    void abandon() {
        if (socket != null && !over) {
            Sockets.close(socket);
        }
        finish();
    }

    /** Lets go of the socket, which a link now owns. */
    final void finish() {
        over = true;
        if (key != null) {
            key.cancel();
        }
    }

    final void attempt(Action action) {
        if (over) {
            return;
        }
        try {
            action.run();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (over) {
                throw new IllegalStateException("the handshake had ended", e);
            }
            // Key stores and resolvers throw unchecked exceptions, and a link's direct buffers may be unobtainable.
            abandon();
            failed(e);
        }
    }

    final void adopt(SocketChannel opened) throws IOException {
        socket = opened;
        opened.configureBlocking(false);
        opened.setOption(StandardSocketOptions.TCP_NODELAY, true);
        key = context.loop.register(opened, 0, () -> attempt(onReady));
    }

    final void speakThrough(Pipe connected) {
        pipe = connected;
    }

    final Pipe pipe() {
        return Objects.requireNonNull(pipe);
    }

    final void when(int operation, Action action) {
        onReady = action;
        Objects.requireNonNull(key).interestOps(operation);
    }

    final void send(HandshakeMessage message, Action then) throws IOException {
        write(HandshakeCodec.encode(message), then);
    }

    final void receive(Reaction reaction) throws IOException {
        read(ByteBuffer.allocate(HandshakeCodec.BYTES), reaction);
    }

    final void ask(HandshakeMessage message, Reaction reaction) throws IOException {
        send(message, () -> receive(reaction));
    }

    static <G extends HandshakeMessage> G expect(Class<G> type, HandshakeMessage message) throws ProtocolException {
        if (!type.isInstance(message)) {
            throw new ProtocolException(
                    "it sent " + message.getClass().getSimpleName() + " in place of " + type.getSimpleName());
        }
        return type.cast(message);
    }

    private void write(ByteBuffer bytes, Action then) throws IOException {
        if (pipe().write(bytes)) {
            then.run();
        } else {
            when(pipe().writeAwaits(), () -> write(bytes, then));
        }
    }

    private void read(ByteBuffer bytes, Reaction reaction) throws IOException {
        while (bytes.hasRemaining()) {
            int read = pipe().read(bytes);
            if (read < 0) {
                throw new EOFException("it closed the connection during the handshake");
            }
            if (read == 0) {
                when(pipe().readAwaits(), () -> read(bytes, reaction));
                return;
            }
        }
        try {
            reaction.to(HandshakeCodec.decode(bytes.flip()));
        } catch (VersionException mismatch) {
            onOtherVersion(mismatch);
        }
    }
}
