package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.Pipe;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A link through the outboxes of two ranks. A small frame goes into the ring, and a large one into the writer's pool. Its socket carries
 * only wake-ups and the end of the stream.
 */
public final class ShmLink implements Link {
    /** A frame this large wakes the peer at once, so that it reads while the next is written. */
    private static final int URGENT_FRAME_BYTES = 16 << 10;

    /** The memory of two ranks on one host, as one of them has it. */
    public record Pair(OutboxFile.Outbox own, FramePool pool, OutboxFile.Outbox peers) {}

    private final int chunkBytes;
    private final int ringChunkBytes;
    private final Doorbell doorbell;
    private final RingWriter writer;
    private final RingReader reader;
    private final FramePool pool;
    private final Loans loans;
    private boolean unannounced;

    /** The frame last claimed, if it is in the pool; else 0. */
    private int pooledBytes;

    private long pooledAt;

    /** The pool refused the last claim. */
    private boolean refused;

    /** Less than {@link #chunkBytes} while other peers hold the room for a whole chunk. */
    private int chunkBytesNow;

    public ShmLink(Pair pair, SocketChannel socket, Consumer<ConnectionMonitor.Report> dialler) {
        OutboxLayout own = pair.own.layout();
        OutboxLayout peers = pair.peers.layout();
        this.chunkBytes = own.chunkBytes();
        this.chunkBytesNow = chunkBytes;
        this.ringChunkBytes = own.ring().chunkBytes();
        this.doorbell = new Doorbell(socket, new ConnectionMonitor(dialler), pair);
        this.writer = new RingWriter(pair.own.memory(), own.ringOf(pair.peers.owner()), own.ring());
        this.reader = new RingReader(
                pair.peers.memory(),
                peers.ringOf(pair.own.owner()),
                peers.ring(),
                peers.poolBytes(),
                () -> doorbell.announce(Doorbell.ROOM));
        this.pool = pair.pool;
        this.loans = new Loans(pool, writer, own.ringBytes() / Ring.LINE_BYTES);
    }

    @Override
    public LinkKind kind() {
        return LinkKind.SHM;
    }

    @Override
    public int chunkBytes() {
        return chunkBytesNow;
    }

    @Override
    public ByteBuffer outbound() {
        return writer.memory();
    }

    @Override
    public ByteBuffer inbound() {
        return reader.memory();
    }

    @Override
    public int claim(int frameBytes) {
        refused = false;
        chunkBytesNow = chunkBytes;
        if (frameBytes <= HEADER_BYTES + ringChunkBytes) {
            pooledBytes = 0;
            return writer.claim(frameBytes);
        }
        return claimInPool(frameBytes);
    }

    private int claimInPool(int frameBytes) {
        Link.checkFrame(frameBytes, HEADER_BYTES + chunkBytes);
        if (writer.claim(0) == FULL) {
            return FULL;
        }
        pooledBytes = frameBytes;
        pooledAt = loans.take(FramePool.pagesOf(frameBytes));
        refused = pooledAt == FramePool.NONE;
        if (refused && loans.isEmpty()) {
            chunkBytesNow = Math.max(ringChunkBytes, Math.min(chunkBytes, pool.longestPayload()));
        }
        return refused ? FULL : pool.offsetOf(pooledAt);
    }

    @Override
    public void commit() {
        if (pooledBytes == 0) {
            unannounced = true;
            writer.commit();
        } else {
            lend(pooledAt, pooledBytes, false);
        }
    }

    @Override
    public long commitShared() {
        if (pooledBytes == 0) {
            commit();
            return UNSHARED;
        }
        pool.onShared(pooledAt);
        lend(pooledAt, pooledBytes, true);
        return pooledAt;
    }

    @Override
    public boolean repeat(long frame, int frameBytes) {
        if (!pool.holds(frame) || writer.claim(0) == FULL || !loans.mayHold(FramePool.pagesOf(frameBytes))) {
            return false;
        }
        refused = false;
        lend(frame, frameBytes, true);
        return true;
    }

    private void lend(long frame, int frameBytes, boolean shared) {
        writer.commitReference(pool.offsetOf(frame), frameBytes, shared);
        loans.add(frame, FramePool.pagesOf(frameBytes));
        unannounced = true;
        if (frameBytes >= URGENT_FRAME_BYTES) {
            flush();
        }
    }

    @Override
    public boolean flush() {
        if (unannounced) {
            unannounced = false;
            doorbell.announce(Doorbell.FRAME);
        }
        return true;
    }

    @Override
    public boolean poll(FrameHandler handler, boolean readSocket) throws IOException {
        if (readSocket) {
            doorbell.listen();
        }
        if (reader.poll(handler)) {
            return true;
        }
        if (doorbell.peerClosed()) {
            throw new EOFException("the peer closed the link");
        }
        return false;
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return doorbell.socket();
    }

    @Override
    public int prepareToSleep(boolean needsRoom) {
        flush();
        doorbell.await(needsRoom ? Doorbell.FRAME | Doorbell.ROOM : Doorbell.FRAME);
        if (!reader.isEmpty() || doorbell.peerClosed() || (needsRoom && isWorthClaiming())) {
            awake();
            return BUSY;
        }
        return SelectionKey.OP_READ;
    }

    /** A peer that still has some of the pool rings when it has read that. */
    private boolean isWorthClaiming() {
        loans.collect();
        return writer.hasRoom() && (!refused || loans.isEmpty());
    }

    @Override
    public void awake() {
        doorbell.await(Doorbell.NOTHING);
    }

    @Override
    public void onTick() {
        doorbell.onTick();
    }

    @Override
    public void resume(Connection next) {
        doorbell.replace(((Pipe) next).socket());
    }

    @Override
    public void close() {
        if (doorbell.peerClosed()) {
            loans.cancel();
        }
        doorbell.close();
    }
}
