package io.troupe.datatypes.internal.layout;

import java.nio.ByteBuffer;

/** Turns packed data from little-endian to big-endian, as in MPI's external32, or back. */
public final class ByteSwap implements RunVisitor {
    private final ByteBuffer packed;
    private int index;

    private ByteSwap(ByteBuffer packed) {
        this.packed = packed;
        this.index = packed.position();
    }

    /**
     * Reverses each number between the buffer's position and limit, which hold the layout's packed bytes from
     * {@code at} on. Neither moves. Both ends must fall between elements: see {@link Layout#elementFloor}.
     */
    public static void swap(Layout layout, long at, ByteBuffer packed) {
        long end = at + packed.remaining();
        if (layout.elementFloor(at) != at || layout.elementFloor(end) != end) {
            throw new IllegalArgumentException("packed bytes " + at + " to " + end + " cut an element of " + layout);
        }
        layout.visit(at, packed.remaining(), new ByteSwap(packed));
    }

    @Override
    public void runs(long offset, long length, long count, long stride, Element element) {
        int end = index + (int) (length * count);
        int width = element.primitive().size();
        if (width == Long.BYTES) {
            for (int i = index; i < end; i += Long.BYTES) packed.putLong(i, Long.reverseBytes(packed.getLong(i)));
        } else if (width == Integer.BYTES) {
            for (int i = index; i < end; i += Integer.BYTES) packed.putInt(i, Integer.reverseBytes(packed.getInt(i)));
        } else if (width == Short.BYTES) {
            for (int i = index; i < end; i += Short.BYTES) packed.putShort(i, Short.reverseBytes(packed.getShort(i)));
        }
        index = end;
    }
}
