package io.troupe.datatypes.internal.view;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.BlockCopy;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Memory.Holds;
import io.troupe.datatypes.internal.memory.Primitive;
import java.nio.ByteBuffer;

/**
 * Some items of a layout, at an origin in some memory. It is immutable, and checked when it is made: every byte lies
 * inside the memory, and the elements suit it. Positions in a view count packed bytes.
 */
public final class View {
    public static final View EMPTY = scratch(Element.PACKED, 0);

    final Memory memory;
    final long origin;
    final boolean contiguous;

    /** The address of the first byte, if contiguous. */
    final long start;

    private final Layout layout;
    private final long count;
    private final long bytes;

    private View(Memory memory, long origin, long count, Layout layout) {
        this.memory = memory;
        this.origin = origin;
        this.count = count;
        this.layout = layout;
        this.bytes = count * layout.size();
        this.contiguous = layout.contiguous(count);
        this.start = origin + layout.trueLb();
    }

    /** All of the memory, as {@code element}, the predefined layout of its own primitive. */
    public static View whole(Memory memory, Layout element) {
        return new View(memory, memory.start(), memory.primitive().index(memory.end() - memory.start()), element);
    }

    /** Items whose origin is {@code offset} of the memory's own elements from its start. */
    public static View of(Memory memory, long offset, long count, Layout layout) {
        return checked(
                memory, advance(memory.start(), offset, memory.primitive().size()), count, layout);
    }

    /** The buffer's whole capacity as PACKED bytes, whatever its position, limit and order. Make it once and keep it. */
    public static View ofBytes(ByteBuffer buffer) {
        return whole(Memory.ofCapacity(buffer), Layout.of(Element.PACKED));
    }

    /** Fresh packed memory on the heap, in the type of array that suits {@code element}; it may exceed 2 GiB. */
    public static View scratch(Element element, long bytes) {
        Primitive primitive = element == Element.BOOLEAN ? Primitive.BYTE : element.primitive();
        Layout layout = Layout.packed(bytes % element.size() == 0 ? element : Element.PACKED);
        return new View(Memory.allocate(primitive, bytes), 0, bytes / layout.size(), layout);
    }

    private static View checked(Memory memory, long origin, long count, Layout layout) {
        if (layout.bytes(count) > 0) {
            requireSuited(memory, layout);
            long low = advance(origin, layout.gap(count), 1);
            long span = layout.span(count);
            if (low < memory.start() || span > memory.end() - low) {
                throw outside(memory, count, layout, advance(low, memory.start(), -1), span);
            }
        }
        return new View(memory, origin, count, layout);
    }

    /** {@code from + steps * unit}, or an address outside every memory if that overflows. */
    private static long advance(long from, long steps, long unit) {
        try {
            return Math.addExact(from, Math.multiplyExact(steps, unit));
        } catch (ArithmeticException e) {
            return Long.MAX_VALUE;
        }
    }

    private static IllegalArgumentException outside(Memory memory, long count, Layout layout, long low, long span) {
        String hint = count > 1 && layout.extent() != layout.size()
                ? "; its items are " + layout.extent() + " bytes apart, which Datatype.resized can change"
                : "";
        return new IllegalArgumentException("%d x %s needs %d bytes from byte %d on, outside the %d bytes of %s%s"
                .formatted(count, layout, span, low, memory.end() - memory.start(), memory, hint));
    }

    /** Whether memory of a primitive, which holds such elements, can hold those of a layout. */
    public static boolean suits(Holds holds, Primitive primitive, Layout layout) {
        return holds == Holds.ANYTHING
                || (holds == Holds.ITS_PRIMITIVE ? layout.primitive() == primitive : layout.alignment() <= 1);
    }

    private static void requireSuited(Memory memory, Layout layout) {
        if (suits(memory.holds(), memory.primitive(), layout)) {
            return;
        }
        if (memory.holds() == Holds.ITS_PRIMITIVE) {
            String own =
                    layout.primitive() == Primitive.BYTE ? "" : "an array or buffer of " + layout.primitive() + ", ";
            throw new IllegalArgumentException(
                    memory + " cannot hold " + layout + "; use " + own + "a byte[] or a ByteBuffer");
        }
        throw new IllegalArgumentException("a BIG_ENDIAN ByteBuffer cannot hold " + layout
                + "; call order(ByteOrder.LITTLE_ENDIAN) on it before filling it");
    }

    /** Other items in the same memory, with their origin {@code displacement} bytes from this one's. */
    public View at(long displacement, long count, Layout layout) {
        return checked(memory, advance(origin, displacement, 1), count, layout);
    }

    /** Items of the same layout, from {@code first} extents past the origin. They may be anywhere in the memory. */
    public View items(long first, long count) {
        return checked(memory, advance(origin, first, layout.extent()), count, layout);
    }

    /** The same items, in memory over which {@link #at} lays elements of any type. */
    public View untyped() {
        return new View(memory.untyped(), origin, count, layout);
    }

    public long bytes() {
        return bytes;
    }

    public long count() {
        return count;
    }

    public Layout layout() {
        return layout;
    }

    public Element element() {
        return layout.element();
    }

    /** Whether the bytes lie in memory just as they are packed. */
    public boolean contiguous() {
        return contiguous;
    }

    /** The type of the array or buffer behind it. */
    public Primitive primitive() {
        return memory.primitive();
    }

    /** Which elements {@link #at} may lay over its memory. */
    public Holds holds() {
        return memory.holds();
    }

    public boolean readOnly() {
        return memory.readOnly();
    }

    public void requireWritable() {
        if (bytes > 0 && memory.readOnly()) {
            throw new IllegalArgumentException("cannot write to a read-only buffer: " + this);
        }
    }

    /**
     * Whether the two certainly share a byte: in one array or buffer object, they are contiguous and intersect, or they
     * start with the same byte. False proves nothing.
     */
    public boolean overlaps(View other) {
        if (!memory.sharesAddressesWith(other.memory) || bytes == 0 || other.bytes == 0) {
            return false;
        }
        if (contiguous && other.contiguous) {
            return start < other.start + other.bytes && other.start < start + bytes;
        }
        return origin + layout.offsetOf(0) == other.origin + other.layout.offsetOf(0);
    }

    /** The index in {@link #array} of position {@code at}, or -1 unless this is a contiguous part of such an array. */
    public int arrayIndex(Primitive primitive, long at) {
        return contiguous && memory.isArrayOf(primitive) && primitive.aligns(start + at)
                ? primitive.index(start + at)
                : -1;
    }

    /** The array, once {@link #arrayIndex} has said that there is one. */
    public Object array() {
        return memory.array();
    }

    /** Throws IllegalArgumentException unless the view has {@code length} bytes from position {@code at} on. */
    public void requireRange(long at, long length) {
        if ((at | length) < 0 || length > bytes - at) {
            throw noSuchRange(at, length);
        }
    }

    private IllegalArgumentException noSuchRange(long at, long length) {
        return new IllegalArgumentException(
                "%d bytes at position %d do not fit the %d bytes of %s".formatted(length, at, bytes, this));
    }

    /**
     * Copies packed bytes, walking each side with its own layout. It keeps no state, so any byte is a place to stop and
     * resume, and any thread may call it. Contiguous views need no allocation. The sides must not partly overlap.
     */
    public static void copy(View from, long fromAt, View to, long toAt, long bytes) {
        from.requireRange(fromAt, bytes);
        to.requireRange(toAt, bytes);
        if (from.contiguous && to.contiguous) {
            BlockCopy.copy(from.memory, from.start + fromAt, to.memory, to.start + toAt, bytes);
        } else {
            Packer.copy(from, fromAt, to, toAt, bytes);
        }
    }

    @Override
    public String toString() {
        return count + " x " + layout + " in " + memory;
    }
}
