package io.troupe.datatypes;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layouts;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.view.Concatenations;
import io.troupe.datatypes.internal.view.View;
import java.nio.Buffer;
import java.util.List;

/**
 * Some items of a {@link Datatype} in an array or buffer: MPI's buffer, count and datatype as one immutable value. It
 * shares the caller's memory and copies nothing, so it can be made once and used for many calls.
 *
 * <p>A {@code byte[]} or a little-endian {@code ByteBuffer} holds any type. A big-endian {@code ByteBuffer} holds only
 * one-byte elements. Other memory holds the types made of its own primitive, such as {@code FLOAT16} in a {@code short[]}.
 * A buffer stands for its elements between position and limit when the data is made; Troupe never moves those, nor
 * looks at them again. A read-only buffer can only be a source.
 *
 * <p>Every way of making one throws {@link IllegalArgumentException} if the type does not suit the memory, or any byte
 * of data would lie outside it. Data of no bytes is legal anywhere.
 */
public final class Data {
    /** No data, for a side of a call that this rank does not use. */
    public static final Data EMPTY = new Data(View.EMPTY, Datatype.PACKED);

    private final Datatype type;

    private final View view;

    private Data(View view, Datatype type) {
        this.view = view;
        this.type = type;
    }

    /** The whole array. */
    public static Data of(byte[] array) {
        return whole(Memory.ofArray(array, Primitive.BYTE, array.length), Datatype.BYTE);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(byte[] array, long offset, long count) {
        return of(array, offset, count, Datatype.BYTE);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(byte[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.BYTE, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(boolean[] array) {
        return whole(Memory.ofArray(array, Primitive.BOOLEAN, array.length), Datatype.BOOLEAN);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(boolean[] array, long offset, long count) {
        return of(array, offset, count, Datatype.BOOLEAN);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(boolean[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.BOOLEAN, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(short[] array) {
        return whole(Memory.ofArray(array, Primitive.SHORT, array.length), Datatype.SHORT);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(short[] array, long offset, long count) {
        return of(array, offset, count, Datatype.SHORT);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(short[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.SHORT, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(char[] array) {
        return whole(Memory.ofArray(array, Primitive.CHAR, array.length), Datatype.CHAR);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(char[] array, long offset, long count) {
        return of(array, offset, count, Datatype.CHAR);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(char[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.CHAR, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(int[] array) {
        return whole(Memory.ofArray(array, Primitive.INT, array.length), Datatype.INT);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(int[] array, long offset, long count) {
        return of(array, offset, count, Datatype.INT);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(int[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.INT, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(long[] array) {
        return whole(Memory.ofArray(array, Primitive.LONG, array.length), Datatype.LONG);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(long[] array, long offset, long count) {
        return of(array, offset, count, Datatype.LONG);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(long[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.LONG, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(float[] array) {
        return whole(Memory.ofArray(array, Primitive.FLOAT, array.length), Datatype.FLOAT);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(float[] array, long offset, long count) {
        return of(array, offset, count, Datatype.FLOAT);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(float[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.FLOAT, array.length), offset, count, type);
    }

    /** The whole array. */
    public static Data of(double[] array) {
        return whole(Memory.ofArray(array, Primitive.DOUBLE, array.length), Datatype.DOUBLE);
    }

    /** {@code count} elements from index {@code offset} on. */
    public static Data of(double[] array, long offset, long count) {
        return of(array, offset, count, Datatype.DOUBLE);
    }

    /** {@code count} items of {@code type}, with their origin at index {@code offset}. */
    public static Data of(double[] array, long offset, long count, Datatype type) {
        return part(Memory.ofArray(array, Primitive.DOUBLE, array.length), offset, count, type);
    }

    /** The buffer's elements from its position to its limit. */
    public static Data of(Buffer buffer) {
        Memory memory = Memory.ofRemaining(buffer);
        return whole(memory, Datatype.of(memory.primitive()));
    }

    /** {@code count} elements, from {@code offset} elements past the buffer's position. */
    public static Data of(Buffer buffer, long offset, long count) {
        Memory memory = Memory.ofRemaining(buffer);
        return part(memory, offset, count, Datatype.of(memory.primitive()));
    }

    /** {@code count} items of {@code type}, with their origin {@code offset} elements past the buffer's position. */
    public static Data of(Buffer buffer, long offset, long count, Datatype type) {
        return part(Memory.ofRemaining(buffer), offset, count, type);
    }

    /**
     * All of a {@code java.lang.foreign.MemorySegment}, as items of {@code type}; see {@link #ofSegment(Object, long, long,
     * Datatype)}.
     *
     * @throws IllegalArgumentException also if its size is not a multiple of the type's extent
     */
    public static Data ofSegment(Object segment, Datatype type) {
        View bytes = Concatenations.ofSegment(segment);
        if (type.extent() <= 0 || bytes.bytes() % type.extent() != 0) {
            throw new IllegalArgumentException("a segment of %d bytes is not a whole number of %s, whose extent is %d"
                    .formatted(bytes.bytes(), type, type.extent()));
        }
        return new Data(bytes.at(0, bytes.bytes() / type.extent(), type.layout()), type);
    }

    /**
     * {@code count} items of {@code type} in a {@code java.lang.foreign.MemorySegment} of any size, with their origin at
     * byte {@code offset}. The segment holds any type, little-endian. Its arena must stay open while a call uses it.
     *
     * @param segment declared as an Object because this class also runs on Java 17; segments came with Java 22
     * @throws IllegalArgumentException also if it is not a segment, or its arena is confined to one thread
     */
    public static Data ofSegment(Object segment, long offset, long count, Datatype type) {
        return new Data(Concatenations.ofSegment(segment).at(offset, count, type.layout()), type);
    }

    /**
     * The parts' items, one after another, as one data that shares their memory. The parts may be in any mix of arrays and
     * buffers, and may be empty, have gaps or be concatenations themselves.
     *
     * <p>Parts of one type give that type. Parts of one element type give that element, one for each item. Parts with
     * different elements give one item of a struct of them all, which can be moved, but not reduced by a built-in op. To
     * {@link #at} and to a window, its memory is the parts' packed bytes, with nothing between them.
     *
     * <p>If parts overlap, or one is read-only, it can only be a source.
     */
    public static Data concat(List<Data> parts) {
        View view = Concatenations.of(parts.stream().map(Data::view).toList());
        return new Data(view, new Datatype(view.layout()));
    }

    private static Data whole(Memory memory, Datatype type) {
        return new Data(View.whole(memory, type.layout()), type);
    }

    private static Data part(Memory memory, long offset, long count, Datatype type) {
        return new Data(View.of(memory, offset, count, type.layout()), type);
    }

    /** The number of items. */
    public long count() {
        return view.count();
    }

    /** The type of each item. */
    public Datatype type() {
        return type;
    }

    /** The packed size: the count times the type's size. */
    public long bytes() {
        return view.bytes();
    }

    /**
     * Blocks of this type in the same memory, as the v collectives take them. Block i has {@code counts[i]} items and
     * starts {@code displacements[i]} extents from this origin. They are checked against the memory, not this count.
     */
    public List<Data> blocks(long[] counts, long[] displacements) {
        Layouts.requireOneEach("counts", counts.length, "displacements", displacements.length);
        Data[] blocks = new Data[counts.length];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new Data(view.items(displacements[i], counts[i]), type);
        }
        return List.of(blocks);
    }

    /** As {@link #blocks(long[], long[])}, with each block following the one before. */
    public List<Data> blocks(long[] counts) {
        long[] displacements = new long[counts.length];
        try {
            for (int i = 1; i < counts.length; i++) {
                displacements[i] = Math.addExact(displacements[i - 1], counts[i - 1]);
            }
        } catch (ArithmeticException e) {
            throw Layouts.overflow("the sum of the counts", e);
        }
        return blocks(counts, displacements);
    }

    /** Other items in the same memory, with their origin some bytes from this one: a block of a w collective. */
    public Data at(long byteDisplacement, long count, Datatype type) {
        return new Data(view.at(byteDisplacement, count, type.layout()), type);
    }

    /**
     * The same data, with its memory taken as plain little-endian bytes, as C would. {@link #at} and windows may then lay
     * any type over it, whatever its Java type or byte order. Not for a {@code boolean[]}.
     */
    public Data untyped() {
        return new Data(view.untyped(), type);
    }

    /**
     * The packed form in a new array: the elements in type-map order, little-endian, with no gap and no header.
     *
     * @throws IllegalArgumentException if it is too large for a {@code byte[]}
     */
    public byte[] pack() {
        if (bytes() > Memory.MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException(
                    bytes() + " bytes do not fit a byte[]; the limit is " + Memory.MAX_ARRAY_LENGTH);
        }
        byte[] packed = new byte[(int) bytes()];
        pack(of(packed), 0);
        return packed;
    }

    /**
     * Writes the packed form to {@code packed} from its byte {@code position} on, and returns the position after it.
     *
     * @throws IllegalArgumentException as {@link #copy} does
     */
    public long pack(Data packed, long position) {
        copy(this, 0, packed, position, bytes());
        return position + bytes();
    }

    /**
     * Fills these items from {@code packed}, read from its byte {@code position} on, and returns the position after them.
     * The gaps between elements keep their contents.
     *
     * @throws IllegalArgumentException as {@link #copy} does
     */
    public long unpack(Data packed, long position) {
        copy(packed, position, this, 0, bytes());
        return position + bytes();
    }

    /**
     * Copies part of one packed form to part of another, walking each side with its own type. Positions count packed
     * bytes and may fall inside an element, so packing can stop and resume anywhere. The two parts must not overlap.
     *
     * @throws IllegalArgumentException if a side is too short, {@code to} is read-only, or the sides have different
     *     elements and neither is bytes
     */
    public static void copy(Data from, long fromPosition, Data to, long toPosition, long bytes) {
        if (bytes > 0 && !from.view().element().matches(to.view().element()) && !from.isBytes() && !to.isBytes()) {
            throw new IllegalArgumentException("cannot copy " + from + " to " + to + ": their elements differ");
        }
        to.view().requireWritable();
        View.copy(from.view(), fromPosition, to.view(), toPosition, bytes);
    }

    private boolean isBytes() {
        Element element = view.element();
        return element == Element.BYTE || element == Element.UNSIGNED_BYTE;
    }

    /** The count, type and memory, such as {@code 3 x DOUBLE in double[8]}; never the contents. */
    @Override
    public String toString() {
        return view.toString();
    }

    View view() {
        return view;
    }
}
