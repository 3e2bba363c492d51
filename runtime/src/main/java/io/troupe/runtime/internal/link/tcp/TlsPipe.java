package io.troupe.runtime.internal.link.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.security.NoSuchAlgorithmException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.slf4j.LoggerFactory;
import tlschannel.ClientTlsChannel;
import tlschannel.HeapBufferAllocator;
import tlschannel.NeedsWriteException;
import tlschannel.ServerTlsChannel;
import tlschannel.TlsChannel;
import tlschannel.TlsChannelBuilder;
import tlschannel.WouldBlockException;

/** A socket with TLS. No byte passes either way until the peer's session has been verified. */
public final class TlsPipe implements Pipe {
    /** The checks on a peer that go beyond its certificate chain. */
    @FunctionalInterface
    public interface Verifier {
        void verify(SSLSession session) throws SSLException;
    }

    private final SocketChannel socket;
    private final TlsChannel channel;
    private final Verifier verifier;

    private boolean verified;
    private boolean mayHoldInput;
    private int readAwaits = SelectionKey.OP_READ;
    private int writeAwaits = SelectionKey.OP_WRITE;

    private TlsPipe(SocketChannel socket, TlsChannel channel, Verifier verifier) {
        this.socket = socket;
        this.channel = channel;
        this.verifier = verifier;
    }

    public static TlsPipe client(SocketChannel socket, SSLEngine engine, Verifier verifier) {
        return new TlsPipe(
                socket,
                keepingBuffers(ClientTlsChannel.newBuilder(socket, engine)).build(),
                verifier);
    }

    /** Demands the client's certificate, whether or not the engine was set to. */
    public static TlsPipe server(SocketChannel socket, SSLEngine engine, Verifier verifier) throws SSLException {
        engine.setNeedClientAuth(true);
        try {
            // The builder wants a context, which it only passes to the engine factory.
            var builder = ServerTlsChannel.newBuilder(socket, SSLContext.getInstance("TLS"))
                    .withEngineFactory(unused -> engine);
            return new TlsPipe(socket, keepingBuffers(builder).build(), verifier);
        } catch (NoSuchAlgorithmException e) {
            throw new SSLException(e);
        }
    }

    /** By default the library makes direct buffers for each call, and frees them through {@code Unsafe}. */
    private static <B extends TlsChannelBuilder<B>> B keepingBuffers(B builder) {
        return builder.withEncryptedBufferAllocator(new HeapBufferAllocator()).withReleaseBuffers(false);
    }

    @Override
    public SocketChannel socket() {
        return socket;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        try {
            verify();
            mayHoldInput = true;
            return channel.read(into);
        } catch (WouldBlockException blocked) {
            mayHoldInput = false;
            readAwaits = awaitedBy(blocked);
            return 0;
        }
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        try {
            verify();
            channel.write(from);
            return !from.hasRemaining();
        } catch (WouldBlockException blocked) {
            writeAwaits = awaitedBy(blocked);
            return false;
        }
    }

    @Override
    public boolean mayHoldInput() {
        return mayHoldInput;
    }

    @Override
    public int readAwaits() {
        return readAwaits;
    }

    @Override
    public int writeAwaits() {
        return writeAwaits;
    }

    private void verify() throws IOException {
        if (!verified) {
            try {
                channel.handshake();
            } catch (ClosedChannelException e) {
                throw new IOException("it closed the connection during the TLS handshake", e);
            } catch (SSLException e) {
                sendAlert();
                throw e;
            }
            verifier.verify(channel.getSslEngine().getSession());
            verified = true;
        }
    }

    /** The library keeps a failed engine's alert to itself, which would leave the peer to guess why it was dropped. */
    private void sendAlert() {
        SSLEngine engine = channel.getSslEngine();
        ByteBuffer alert = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        try {
            engine.wrap(ByteBuffer.allocate(0), alert);
            socket.write(alert.flip());
        } catch (IOException e) {
            LoggerFactory.getLogger(TlsPipe.class).debug("Cannot send a TLS alert", e);
        }
    }

    private static int awaitedBy(WouldBlockException blocked) {
        return blocked instanceof NeedsWriteException ? SelectionKey.OP_WRITE : SelectionKey.OP_READ;
    }
}
