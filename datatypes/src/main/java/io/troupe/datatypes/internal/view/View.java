package io.troupe.datatypes.internal.view;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.AddressSpace;
import io.troupe.datatypes.internal.memory.BlockCopy;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Memory.Holds;
import io.troupe.datatypes.internal.memory.Primitive;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Some items of a layout, at an origin in some memory. It is immutable, and checked when it is made: every byte lies
 * inside the memory, and the elements suit it. Positions in a view count packed bytes.
 *
 * <p>The items of a concatenation are <em>packed</em>: its addresses are the packed bytes of its parts, so its layout only
 * says what an item is made of.
 */
public final class View {
    public static final View EMPTY = scratch(Element.PACKED, 0);

    final AddressSpace space;
    final long origin;
    final boolean contiguous;

    /** The address of the first byte, if contiguous. */
    final long start;

    private final Layout layout;
    private final long count;
    private final long bytes;
    private final boolean packed;

    private View(AddressSpace space, long origin, long count, Layout layout) {
        this(space, origin, count, layout, false);
    }

    private View(AddressSpace space, long origin, long count, Layout layout, boolean packed) {
        this.space = space;
        this.origin = origin;
        this.count = count;
        this.layout = layout;
        this.packed = packed;
        this.bytes = count * layout.size();
        this.contiguous = packed || layout.contiguous(count);
        this.start = packed ? origin : origin + layout.trueLb();
    }

    /** All of the space, as packed items. */
    static View packedIn(Concatenation space, Layout layout) {
        return new View(space, 0, space.end() / layout.size(), layout, true);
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
        return ofBytes(Memory.ofCapacity(buffer));
    }

    static View ofBytes(AddressSpace space) {
        return new View(space, space.start(), space.end() - space.start(), Layout.of(Element.PACKED));
    }

    /** Fresh packed memory on the heap, in the type of array that suits {@code element}; it may exceed 2 GiB. */
    public static View scratch(Element element, long bytes) {
        Primitive primitive = element == Element.BOOLEAN ? Primitive.BYTE : element.primitive();
        Layout layout = Layout.packed(bytes % element.size() == 0 ? element : Element.PACKED);
        return new View(Memory.allocate(primitive, bytes), 0, bytes / layout.size(), layout);
    }

    private static View checked(AddressSpace memory, long origin, long count, Layout layout) {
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

    private static IllegalArgumentException outside(
            AddressSpace memory, long count, Layout layout, long low, long span) {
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

    private static void requireSuited(AddressSpace memory, Layout layout) {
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
        return checked(space, advance(origin, displacement, 1), count, layout);
    }

    /** As {@link #at}, with the displacement counted from the first byte of a contiguous view. */
    public View fromStart(long displacement, long count, Layout layout) {
        return checked(space, advance(start, displacement, 1), count, layout);
    }

    /** Items of the same layout, from {@code first} extents past the origin. They may be anywhere in the memory. */
    public View items(long first, long count) {
        if (!packed) {
            return checked(space, advance(origin, first, layout.extent()), count, layout);
        }
        long low = advance(origin, first, layout.size());
        long span = layout.bytes(count);
        if (span > 0 && (low < 0 || span > space.end() - low)) {
            throw new IllegalArgumentException(
                    "%d x %s from item %d on lies outside %s".formatted(count, layout, first, space));
        }
        return new View(space, low, count, layout, true);
    }

    /** The same items, in memory over which {@link #at} lays elements of any type. */
    public View untyped() {
        return new View(space.untyped(), origin, count, layout, packed);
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
        return space.primitive();
    }

    /** Which elements {@link #at} may lay over its memory. */
    public Holds holds() {
        return space.holds();
    }

    public void requireWritable() {
        String unwritable = bytes > 0 ? space.unwritable() : null;
        if (unwritable != null) {
            throw new IllegalArgumentException("cannot write to " + unwritable + ": " + this);
        }
    }

    /**
     * Whether the two certainly share a byte: in one array or buffer object, they are contiguous and intersect, or they
     * start with the same byte. False proves nothing.
     */
    public boolean overlaps(View other) {
        if (bytes == 0 || other.bytes == 0) {
            return false;
        }
        if (space.identity() != other.space.identity()) {
            return (hasPieces() || other.hasPieces())
                    && Overlaps.between(addPieces(new ArrayList<>()), other.addPieces(new ArrayList<>()));
        }
        if (contiguous && other.contiguous) {
            return start < other.start + other.bytes && other.start < start + bytes;
        }
        return addressOf(0) == other.addressOf(0);
    }

    /** Whether the two are certainly the same items of the same memory. */
    @SuppressWarnings("ReferenceEquality") // Comparing two layouts could take longer than the call.
    public boolean isSameAs(View other) {
        return origin == other.origin
                && count == other.count
                && layout == other.layout
                && packed == other.packed
                && (space == other.space
                        || (space instanceof Memory one && other.space instanceof Memory two && one.isSameAs(two)));
    }

    long addressOf(long at) {
        return contiguous ? start + at : origin + layout.offsetOf(at);
    }

    /** Whether its bytes are those of other views, one after another. */
    public boolean hasPieces() {
        return contiguous && space instanceof Concatenation;
    }

    /** As many of {@code bytes} bytes from position {@code at} on as lie in one view that has no pieces. */
    public Piece pieceAt(long at, long bytes) {
        return hasPieces() ? ((Concatenation) space).pieceAt(start + at, bytes) : new Piece(this, at, bytes);
    }

    List<Piece> addPieces(List<Piece> pieces) {
        for (long at = 0; at < bytes; ) {
            Piece piece = pieceAt(at, bytes - at);
            pieces.add(piece);
            at += piece.bytes();
        }
        return pieces;
    }

    /** The index in {@link #array} of position {@code at}, or -1 unless this is a contiguous part of such an array. */
    public int arrayIndex(Primitive primitive, long at) {
        return contiguous
                        && space instanceof Memory memory
                        && memory.isArrayOf(primitive)
                        && primitive.aligns(start + at)
                ? primitive.index(start + at)
                : -1;
    }

    /** The array, once {@link #arrayIndex} has said that there is one. */
    public Object array() {
        return ((Memory) space).array();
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
        if (from.contiguous
                && to.contiguous
                && from.space instanceof Memory source
                && to.space instanceof Memory target) {
            BlockCopy.copy(source, from.start + fromAt, target, to.start + toAt, bytes);
        } else {
            Packer.copy(from, fromAt, to, toAt, bytes);
        }
    }

    @Override
    public String toString() {
        return count + " x " + layout + " in " + space;
    }
}
