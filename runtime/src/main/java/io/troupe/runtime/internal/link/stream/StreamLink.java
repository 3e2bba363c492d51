package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.progress.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tcp and artery links: a {@link ResumableStream} on whichever connection the pair has now. */
public final class StreamLink implements Link {
    /** For one chunk to each peer. A link's buffers start with three. */
    private static final int CHUNK_BUDGET_BYTES = 4 << 20;

    private static final int SMALLEST_SHARE_BYTES = 32 << 10;

    /**
     * What a node's links share.
     *
     * @param closer closes a socket without resetting the connection
     */
    public record Context(MemoryBudget budget, Clock clock, Consumer<Pipe> closer) {}

    private final Context context;
    private final int chunkBytes;
    private final ResumableStream stream;
    private final ConnectionMonitor monitor;
    private Carrier carrier;
    private boolean closed;

    public StreamLink(Connection first, int chunkBytes, Context context, Consumer<ConnectionMonitor.Report> dialler) {
        this.context = context;
        this.chunkBytes = chunkBytes;
        this.stream = new ResumableStream(chunkBytes, context.budget, context.clock);
        this.monitor = new ConnectionMonitor(dialler);
        this.carrier = carrierOn(first);
    }

    /** The chunk for a rank with so many peers. Larger ones are faster, as each costs a system call on either side. */
    public static int chunkAmong(int peers, int largestBytes) {
        int share = Integer.highestOneBit(CHUNK_BUDGET_BYTES / Math.max(1, peers));
        return Math.min(largestBytes, Math.max(share, SMALLEST_SHARE_BYTES));
    }

    private Carrier carrierOn(Connection connection) {
        return connection instanceof Pipe pipe
                ? new SocketCarrier(pipe, stream, monitor, context.closer)
                : new PacketCarrier((PacketChannel) connection, stream, context.clock);
    }

    @Override
    public LinkKind kind() {
        return carrier.kind();
    }

    @Override
    public int chunkBytes() {
        return chunkBytes;
    }

    @Override
    public ByteBuffer outbound() {
        return stream.sending.ring();
    }

    @Override
    public ByteBuffer inbound() {
        return stream.receiving.frames();
    }

    @Override
    public int claim(int frameBytes) {
        return closed ? FULL : stream.claim(frameBytes);
    }

    @Override
    public void commit() {
        if (stream.commit()) {
            carrier.flush();
        }
    }

    @Override
    public boolean flush() {
        return carrier.flush();
    }

    @Override
    public boolean isDelivered() {
        boolean delivered = stream.confirm();
        carrier.flush();
        return delivered;
    }

    @Override
    public boolean poll(FrameHandler handler, boolean readSocket) throws IOException {
        return carrier.poll(handler, readSocket);
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return carrier.socket();
    }

    @Override
    public int prepareToSleep(boolean needsRoom) {
        int operations = carrier.prepareToSleep();
        return needsRoom && stream.isWorthClaiming() ? BUSY : operations;
    }

    @Override
    public void awake() {}

    @Override
    public void onTick() {
        stream.onTick();
        carrier.onTick();
        carrier.flush();
    }

    @Override
    public void resume(Connection next) {
        carrier.abort();
        stream.onNewConnection();
        monitor.onReplaced();
        carrier = carrierOn(next);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            carrier.close();
            stream.sending.release();
        }
    }
}
