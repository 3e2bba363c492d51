package io.troupe.datatypes;

import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * One operand of an {@link Op#ofItems op on items}: a copy of some items, laid out as their datatype says. It is valid
 * only until the function returns. The bytes between elements are undefined, and writing them has no effect.
 */
public final class Items {
    private final ByteBuffer buffer;
    private final int count;
    private final Datatype type;
    private final long origin;

    Items(ByteBuffer buffer, int count, Datatype type) {
        this.buffer = buffer;
        this.count = count;
        this.type = type;
        this.origin = -type.gap(count);
    }

    /** The number of items, at least 1. */
    public int count() {
        return count;
    }

    /** The datatype that the reduction was called with, or one equal to it. */
    public Datatype type() {
        return type;
    }

    /** A little-endian heap buffer that is exactly the items' {@link Datatype#span span}. */
    public ByteBuffer buffer() {
        return buffer;
    }

    /** The index in {@link #buffer} of the first item's origin. It is minus the gap, so it may be outside the buffer. */
    public long origin() {
        return origin;
    }

    /**
     * The index in {@link #buffer} of the byte at {@code displacement} from the origin of {@code item}.
     *
     * @throws IndexOutOfBoundsException if there is no such item, or the byte is outside the span
     */
    public int index(int item, long displacement) {
        long index = origin + Objects.checkIndex(item, count) * type.extent() + displacement;
        return (int) Objects.checkIndex(index, buffer.capacity());
    }

    /** The int at {@code displacement} bytes from the origin of {@code item}. */
    public int getInt(int item, long displacement) {
        return buffer.getInt(index(item, displacement));
    }

    /** Sets the int at {@code displacement} bytes from the origin of {@code item}. */
    public void putInt(int item, long displacement, int value) {
        buffer.putInt(index(item, displacement), value);
    }

    /** The long at {@code displacement} bytes from the origin of {@code item}. */
    public long getLong(int item, long displacement) {
        return buffer.getLong(index(item, displacement));
    }

    /** Sets the long at {@code displacement} bytes from the origin of {@code item}. */
    public void putLong(int item, long displacement, long value) {
        buffer.putLong(index(item, displacement), value);
    }

    /** The float at {@code displacement} bytes from the origin of {@code item}. */
    public float getFloat(int item, long displacement) {
        return buffer.getFloat(index(item, displacement));
    }

    /** Sets the float at {@code displacement} bytes from the origin of {@code item}. */
    public void putFloat(int item, long displacement, float value) {
        buffer.putFloat(index(item, displacement), value);
    }

    /** The double at {@code displacement} bytes from the origin of {@code item}. */
    public double getDouble(int item, long displacement) {
        return buffer.getDouble(index(item, displacement));
    }

    /** Sets the double at {@code displacement} bytes from the origin of {@code item}. */
    public void putDouble(int item, long displacement, double value) {
        buffer.putDouble(index(item, displacement), value);
    }
}
