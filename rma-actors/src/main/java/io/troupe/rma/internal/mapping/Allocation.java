package io.troupe.rma.internal.mapping;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.layout.Layouts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Zeroed, little-endian memory outside the heap: one buffer, or several if it is too large for one. */
public record Allocation(List<ByteBuffer> buffers) {
    private static final int PART_BYTES = 1 << 30;

    interface Source<E extends Exception> {
        ByteBuffer take(long at, int bytes) throws E;
    }

    /** Memory that no other process can map. */
    public static Allocation direct(long bytes) {
        return of(bytes, (at, length) -> ByteBuffer.allocateDirect(length));
    }

    static <E extends Exception> Allocation of(long bytes, Source<E> source) throws E {
        Layouts.requireNonNegative("size", bytes);
        long partBytes = bytes <= Integer.MAX_VALUE ? Integer.MAX_VALUE : PART_BYTES;
        List<ByteBuffer> buffers = new ArrayList<>();
        for (long at = 0; at < bytes || buffers.isEmpty(); at += partBytes) {
            buffers.add(source.take(at, (int) Math.min(partBytes, bytes - at)).order(ByteOrder.LITTLE_ENDIAN));
        }
        return new Allocation(List.copyOf(buffers));
    }

    public Data data() {
        List<Data> parts = buffers.stream().map(Data::of).toList();
        return parts.size() == 1 ? parts.get(0) : Data.concat(parts);
    }
}
