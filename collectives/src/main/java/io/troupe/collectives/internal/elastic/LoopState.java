package io.troupe.collectives.internal.elastic;

import io.troupe.collectives.internal.call.Checks;
import io.troupe.collectives.internal.call.Region;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The program's state, as packed bytes. Only the program's own calls touch it. */
public final class LoopState {

    /** Each step hashes one slice of a large state, so members that have drifted apart are told within this many. */
    static final int MOST_SLICES = 16;

    private static final int BUFFER_BYTES = 64 << 10;
    private static final int LONGEST_SHAPE = 200;

    private final List<View> views;
    private final Region region;
    private final long bytes;
    private final ByteBuffer buffer;
    private final View bufferView;

    /** Throws {@link IllegalArgumentException} unless there is some data, all of it writable. */
    public LoopState(List<Data> data) {
        if (data.isEmpty()) {
            throw new IllegalArgumentException("a loop needs at least one Data as its state");
        }
        this.views = data.stream().map(Checks::target).toList();
        this.region = Region.ofBlocks(views.toArray(View[]::new));
        this.bytes = views.stream().mapToLong(View::bytes).sum();
        this.buffer = ByteBuffer.allocate((int) Math.min(bytes, BUFFER_BYTES));
        this.bufferView = View.ofBytes(buffer);
    }

    long bytes() {
        return bytes;
    }

    /** Such as "1000 DOUBLE, 10 INT". Checkpoints hold it, so its form must not change. */
    String shape() {
        String shape = views.stream()
                .map(view -> view.bytes() / view.element().size() + " " + view.element())
                .collect(Collectors.joining(", "));
        return shape.length() <= LONGEST_SHAPE
                ? shape
                : views.size() + " parts of " + bytes + " bytes in all, whose shapes hash to "
                        + Integer.toHexString(shape.hashCode());
    }

    /** Into {@code room}, if there is any. */
    View copy(@Nullable View room) {
        View copy = room == null ? View.scratch(Element.BYTE, bytes) : room;
        region.read(0, copy, 0, bytes);
        return copy;
    }

    void restore(View copy) {
        region.write(0, copy, 0, bytes);
    }

    /** Of the slice whose turn it is at this step. */
    long hashAt(long step) {
        long slices = Math.max(1, Math.min(MOST_SLICES, bytes / BUFFER_BYTES));
        long slice = step % slices;
        return hash(bytes / slices * slice, slice == slices - 1 ? bytes : bytes / slices * (slice + 1));
    }

    private long hash(long from, long end) {
        CRC32C checksum = new CRC32C();
        for (long at = from; at < end; at += buffer.capacity()) {
            int length = (int) Math.min(buffer.capacity(), end - at);
            region.read(at, bufferView, 0, length);
            checksum.update(buffer.array(), 0, length);
        }
        return checksum.getValue();
    }
}
