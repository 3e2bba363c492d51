package io.troupe.runtime.internal.link.shm;

import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;

/** The link from a rank to itself: one ring in private memory. */
public final class SelfLink implements Link {
    private final int chunkBytes;
    private final RingWriter writer;
    private final RingReader reader;

    public SelfLink(RingSize largest) {
        RingSize size = largest.forSelf();
        ByteBuffer memory = ByteBuffer.allocateDirect(Ring.memoryBytes(size.ringBytes()) + Ring.LINE_BYTES)
                .alignedSlice(Ring.LINE_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        this.chunkBytes = size.chunkBytes();
        this.writer = new RingWriter(memory, 0, size);
        this.reader = new RingReader(memory, 0, size, 0, () -> {});
    }

    @Override
    public LinkKind kind() {
        return LinkKind.SELF;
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
        writer.commit();
    }

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean poll(FrameHandler handler, boolean readSocket) throws IOException {
        return reader.poll(handler);
    }

    @Override
    public @Nullable SelectableChannel socket() {
        return null;
    }

    @Override
    public int prepareToSleep(boolean needsRoom) {
        return needsRoom || !reader.isEmpty() ? BUSY : 0;
    }

    @Override
    public void awake() {}

    @Override
    public void close() {}
}
