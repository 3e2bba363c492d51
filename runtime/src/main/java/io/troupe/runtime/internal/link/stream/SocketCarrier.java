package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.Pipe;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream over a socket. Each side begins with the position that it has received up to, and the other goes on from there.
 * Signals go between slots.
 */
final class SocketCarrier implements Carrier {
    private final Pipe pipe;
    private final ResumableStream stream;
    private final ConnectionMonitor monitor;
    private final Consumer<Pipe> closer;

    /** What is left to write of this side's position, or of a signal. */
    private final ByteBuffer signal = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer peerPosition = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);

    /** A stream that has sent nothing need not wait to hear where the peer is. */
    private final boolean fresh;

    /** The pipe itself holds bytes that it could not write. */
    private boolean blocked;

    /** Held back until the socket has been read dry, since a peer that has gone may have said goodbye first. */
    private @Nullable IOException writeFailure;

    private boolean broken;

    SocketCarrier(Pipe pipe, ResumableStream stream, ConnectionMonitor monitor, Consumer<Pipe> closer) {
        this.pipe = pipe;
        this.stream = stream;
        this.monitor = monitor;
        this.closer = closer;
        this.fresh = stream.sending.sent() == 0;
        signal.putLong(0, stream.receiving.received());
    }

    @Override
    public LinkKind kind() {
        return LinkKind.TCP;
    }

    @Override
    public boolean flush() {
        try {
            while (hasOutput()) {
                blocked = !writeNext();
                if (blocked) {
                    break;
                }
            }
        } catch (IOException e) {
            writeFailure = e;
        }
        return !hasOutput();
    }

    private boolean hasOutput() {
        return !broken
                && writeFailure == null
                && (blocked
                        || signal.hasRemaining()
                        || (mayResume() && (stream.sending.unsentBytes() > 0 || stream.hasSignal())));
    }

    private boolean mayResume() {
        return fresh || !peerPosition.hasRemaining();
    }

    private boolean writeNext() throws IOException {
        if (signal.hasRemaining() || !mayResume()) {
            return pipe.write(signal);
        }
        if (stream.sending.unsentBytes() == 0) {
            return pipe.write(stream.hasSignal() ? signal.clear().putLong(0, stream.takeSignal()) : signal);
        }
        ByteBuffer bytes = stream.sending.unsent();
        int before = bytes.position();
        try {
            return pipe.write(bytes);
        } finally {
            stream.sending.onSent(bytes.position() - before);
        }
    }

    @Override
    public boolean poll(Link.FrameHandler handler, boolean readSocket) throws IOException {
        boolean moved = !broken && (readSocket || mustRead()) && receive(handler);
        if (stream.hasEnded()) {
            throw new EOFException("the peer closed the link");
        }
        flush();
        return moved;
    }

    private boolean receive(Link.FrameHandler handler) throws IOException {
        boolean starting = peerPosition.hasRemaining();
        int read;
        try {
            read = pipe.read(starting ? peerPosition : stream.receiving.room());
        } catch (IOException e) {
            // TLS may have given good records before the bad one.
            stream.receiving.deliver(handler);
            return breakWith(e);
        }
        if (read <= 0) {
            return (read < 0 || writeFailure != null) && breakWith(read < 0 ? null : writeFailure);
        }
        if (!starting) {
            monitor.onHeard();
            stream.receiving.deliver(handler);
        } else if (!peerPosition.hasRemaining()) {
            resumeAt(peerPosition.getLong(0));
        }
        return true;
    }

    private void resumeAt(long position) throws ProtocolException {
        long least = stream.sending.acknowledged();
        long most = fresh ? 0 : stream.sending.sent();
        if (position < least || position > most) {
            throw new ProtocolException(
                    "it asked to go on from byte " + position + ", outside " + least + " to " + most);
        }
        monitor.onGreeted();
        if (!fresh) {
            if (stream.acknowledge(position)) {
                monitor.onHeard();
            }
            stream.sending.rewind();
        }
    }

    private boolean breakWith(@Nullable IOException cause) {
        abort();
        monitor.onBroken(cause);
        return true;
    }

    private boolean mustRead() {
        return pipe.mayHoldInput() || writeFailure != null;
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return broken ? null : pipe.socket();
    }

    @Override
    public int prepareToSleep() {
        boolean flushed = flush();
        if (broken) {
            return 0;
        }
        return mustRead() ? Link.BUSY : pipe.readAwaits() | (flushed ? 0 : pipe.writeAwaits());
    }

    @Override
    public void onTick() {
        monitor.onTick();
    }

    /** A peer that misses the signal takes this for a break, and is refused when it dials again. */
    @Override
    public void close() {
        if (!broken) {
            if (flush() && mayResume() && stream.sending.unsentBytes() == 0) {
                signal.clear().putLong(0, stream.takeSignal() | Framing.END);
                flush();
            }
            broken = true;
            closer.accept(pipe);
        }
    }

    @Override
    public void abort() {
        broken = true;
        pipe.abort();
    }
}
