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

/** A link through two rings in a {@link SharedMapping}. Its socket carries only wake-ups and the end of the stream. */
public final class ShmLink implements Link {
    /** A frame this large wakes the peer at once, so that it reads while the next is written. */
    private static final int URGENT_FRAME_BYTES = 16 << 10;

    private final int chunkBytes;
    private final Doorbell doorbell;
    private final RingWriter writer;
    private final RingReader reader;

    private boolean unannounced;

    public ShmLink(SharedMapping file, SocketChannel socket, Consumer<ConnectionMonitor.Report> dialler) {
        this.chunkBytes = file.size().chunkBytes();
        this.doorbell = file.doorbell(socket, new ConnectionMonitor(dialler));
        this.writer = new RingWriter(file.outbound(), file.size());
        this.reader = new RingReader(file.inbound(), file.size(), () -> doorbell.announce(Doorbell.ROOM));
    }

    @Override
    public LinkKind kind() {
        return LinkKind.SHM;
    }

    @Override
    public int chunkBytes() {
        return chunkBytes;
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
        return writer.claim(frameBytes);
    }

    @Override
    public void commit() {
        unannounced = true;
        if (writer.commit() >= URGENT_FRAME_BYTES) {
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
        if (!reader.isEmpty() || doorbell.peerClosed() || (needsRoom && writer.hasRoom())) {
            awake();
            return BUSY;
        }
        return SelectionKey.OP_READ;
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
        doorbell.close();
    }
}
