package io.troupe.runtime.internal.link.tcp;

import io.troupe.runtime.internal.link.Pipe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/**
 * A socket with TLS. No byte passes either way until the peer's session has been verified.
 *
 * <p>After the handshake a read never writes, or two ends with full sockets would wait for each other. TLS 1.3 allows
 * that: the answer to a key update need only precede the next data (RFC 8446, 4.6.3), so the next write sends it.
 */
public final class TlsPipe implements Pipe {
    /** The checks on a peer that go beyond its certificate chain. */
    @FunctionalInterface
    public interface Verifier {
        void verify(SSLSession session) throws SSLException;
    }

    /** Holds two full records, or one of the oversized ones that the JDK tolerates. */
    private static final int BUFFER_BYTES = 34 << 10;

    private final SocketChannel socket;
    private final SSLEngine engine;
    private final Verifier verifier;

    // Between calls, each buffer's remaining bytes are its content.
    private final ByteBuffer received = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final ByteBuffer decrypted = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final ByteBuffer unsent = ByteBuffer.allocate(BUFFER_BYTES).flip();

    private boolean verified;
    private boolean needsInput = true;
    private boolean ended;

    private TlsPipe(SocketChannel socket, SSLEngine engine, Verifier verifier) throws SSLException {
        this.socket = socket;
        this.engine = engine;
        this.verifier = verifier;
        engine.beginHandshake();
    }

    public static TlsPipe client(SocketChannel socket, SSLEngine engine, Verifier verifier) throws SSLException {
        return new TlsPipe(socket, engine, verifier);
    }

    /** Demands the client's certificate, whether or not the engine was set to. */
    public static TlsPipe server(SocketChannel socket, SSLEngine engine, Verifier verifier) throws SSLException {
        engine.setNeedClientAuth(true);
        return new TlsPipe(socket, engine, verifier);
    }

    @Override
    public SocketChannel socket() {
        return socket;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (!handshake()) {
            return 0;
        }
        int count = 0;
        while (into.hasRemaining()) {
            if (decrypted.hasRemaining()) {
                count += moveDecrypted(into);
            } else if (!needsInput) {
                unwrap();
            } else if (count > 0 || !receive()) {
                // A socket that has failed throws, which must not cost the caller the bytes that came before.
                break;
            }
        }
        return count == 0 && ended ? -1 : count;
    }

    @Override
    public boolean write(ByteBuffer from) throws IOException {
        if (!handshake()) {
            return false;
        }
        while (flush()) {
            if (!from.hasRemaining()) {
                return true;
            }
            wrap(from);
        }
        return false;
    }

    @Override
    public boolean mayHoldInput() {
        return decrypted.hasRemaining() || !needsInput || ended;
    }

    @Override
    public int readAwaits() {
        return verified ? SelectionKey.OP_READ : handshakeAwaits();
    }

    @Override
    public int writeAwaits() {
        return verified ? SelectionKey.OP_WRITE : handshakeAwaits();
    }

    private int handshakeAwaits() {
        return unsent.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ;
    }

    /** Takes the handshake as far as the socket allows, and returns whether it is complete. */
    private boolean handshake() throws IOException {
        try {
            while (!verified && flush()) {
                HandshakeStatus status = engine.getHandshakeStatus();
                if (status == HandshakeStatus.NEED_TASK) {
                    runTasks();
                } else if (status == HandshakeStatus.NEED_WRAP) {
                    wrap(ByteBuffer.allocate(0));
                } else if (ended) {
                    throw new IOException("it closed the connection during the TLS handshake");
                } else if (status == HandshakeStatus.NOT_HANDSHAKING) {
                    verifier.verify(engine.getSession());
                    verified = true;
                } else if (!needsInput) {
                    unwrap();
                } else if (!receive() && !ended) {
                    break;
                }
            }
            return verified;
        } catch (SSLException refusal) {
            sendAlert(refusal);
            throw refusal;
        }
    }

    /** Tells the peer why it is being dropped. */
    private void sendAlert(SSLException refusal) {
        try {
            engine.wrap(ByteBuffer.allocate(0), unsent.clear());
            socket.write(unsent.flip());
        } catch (IOException unheard) {
            refusal.addSuppressed(unheard);
        }
    }

    /** Returns whether any bytes came. */
    private boolean receive() throws IOException {
        if (ended) {
            return false;
        }
        try {
            int count = socket.read(received.compact());
            ended = count < 0;
            needsInput = count <= 0;
            return count > 0;
        } finally {
            received.flip();
        }
    }

    /** Returns whether all has reached the operating system. */
    private boolean flush() throws IOException {
        if (unsent.hasRemaining()) {
            socket.write(unsent);
        }
        return !unsent.hasRemaining();
    }

    private void unwrap() throws SSLException {
        SSLEngineResult result;
        try {
            result = engine.unwrap(received, decrypted.compact());
        } finally {
            decrypted.flip();
        }
        ended = result.getStatus() == Status.CLOSED;
        needsInput = ended || result.getStatus() == Status.BUFFER_UNDERFLOW;
        if (!needsInput) {
            requireProgress(result);
        }
    }

    private void wrap(ByteBuffer from) throws SSLException {
        try {
            requireProgress(engine.wrap(from, unsent.compact()));
        } finally {
            unsent.flip();
        }
    }

    /** An engine that has closed, or wants to renegotiate, would otherwise be called for ever. */
    private void requireProgress(SSLEngineResult result) throws SSLException {
        if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) {
            runTasks();
        } else if (result.bytesConsumed() + result.bytesProduced() == 0
                && result.getHandshakeStatus() != HandshakeStatus.FINISHED) {
            throw new SSLException(
                    "the TLS session cannot go on: " + result.getStatus() + ", " + result.getHandshakeStatus());
        }
    }

    private void runTasks() {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
    }

    private int moveDecrypted(ByteBuffer into) {
        int count = Math.min(decrypted.remaining(), into.remaining());
        into.put(decrypted.array(), decrypted.position(), count);
        decrypted.position(decrypted.position() + count);
        return count;
    }
}
