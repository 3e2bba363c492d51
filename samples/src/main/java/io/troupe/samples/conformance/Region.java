package io.troupe.samples.conformance;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * Some zeroed memory of a given kind. It is filled and read as little-endian bytes by the JDK alone, so that a fault in
 * Troupe's own copying cannot hide itself.
 */
final class Region {
    /** The most bytes in a region, and in the packed form of its data. */
    static final int MAX_BYTES = 64 << 20;

    private final int bytes;
    private final Data whole;
    private final Consumer<ByteBuffer> load;
    private final Consumer<ByteBuffer> store;

    private Region(int bytes, Data whole, Consumer<ByteBuffer> load, Consumer<ByteBuffer> store) {
        this.bytes = bytes;
        this.whole = whole;
        this.load = load;
        this.store = store;
    }

    /** {@code element} is what typed memory is to hold: {@code INT8} for a layout that fits only bytes. */
    static Region allocate(Storage storage, Basic element, int bytes) {
        Basic fitting = bytes % element.extent() == 0 ? element : Basic.INT8;
        return switch (storage) {
            case BYTE_ARRAY -> array(Basic.INT8, bytes);
            case TYPED_ARRAY -> array(fitting, bytes);
            case HEAP_BUFFER -> buffer(ByteBuffer.allocate(bytes), Basic.INT8);
            case DIRECT_BUFFER -> buffer(ByteBuffer.allocateDirect(bytes), Basic.INT8);
            case TYPED_BUFFER -> buffer(ByteBuffer.allocateDirect(bytes), fitting);
        };
    }

    static Region of(ByteBuffer memory) {
        return buffer(memory, Basic.INT8);
    }

    private static Region buffer(ByteBuffer memory, Basic element) {
        memory.order(ByteOrder.LITTLE_ENDIAN);
        Buffer typed =
                switch (element) {
                    case INT16, UINT16 -> memory.asShortBuffer();
                    case INT32, UINT32, INT32_INT32 -> memory.asIntBuffer();
                    case INT64, UINT64 -> memory.asLongBuffer();
                    case FLOAT32 -> memory.asFloatBuffer();
                    case FLOAT64 -> memory.asDoubleBuffer();
                    default -> memory;
                };
        int bytes = memory.capacity();
        return new Region(
                bytes, Data.of(typed), from -> memory.put(0, from, 0, bytes), to -> to.put(0, memory, 0, bytes));
    }

    private static Region array(Basic element, int bytes) {
        return switch (element) {
            case BOOL -> booleans(new boolean[bytes]);
            case INT16, UINT16 -> {
                short[] a = new short[bytes / Short.BYTES];
                yield new Region(
                        bytes,
                        Data.of(a),
                        b -> b.asShortBuffer().get(a),
                        b -> b.asShortBuffer().put(a));
            }
            case INT32, UINT32, INT32_INT32 -> {
                int[] a = new int[bytes / Integer.BYTES];
                yield new Region(
                        bytes,
                        Data.of(a),
                        b -> b.asIntBuffer().get(a),
                        b -> b.asIntBuffer().put(a));
            }
            case INT64, UINT64 -> {
                long[] a = new long[bytes / Long.BYTES];
                yield new Region(
                        bytes,
                        Data.of(a),
                        b -> b.asLongBuffer().get(a),
                        b -> b.asLongBuffer().put(a));
            }
            case FLOAT32 -> {
                float[] a = new float[bytes / Float.BYTES];
                yield new Region(
                        bytes,
                        Data.of(a),
                        b -> b.asFloatBuffer().get(a),
                        b -> b.asFloatBuffer().put(a));
            }
            case FLOAT64 -> {
                double[] a = new double[bytes / Double.BYTES];
                yield new Region(
                        bytes,
                        Data.of(a),
                        b -> b.asDoubleBuffer().get(a),
                        b -> b.asDoubleBuffer().put(a));
            }
            default -> {
                byte[] a = new byte[bytes];
                yield new Region(bytes, Data.of(a), b -> b.get(a), b -> b.put(a));
            }
        };
    }

    private static Region booleans(boolean[] flags) {
        Consumer<ByteBuffer> load = from -> {
            for (int i = 0; i < flags.length; i++) {
                flags[i] = from.get(i) != 0;
            }
        };
        Consumer<ByteBuffer> store = to -> {
            for (int i = 0; i < flags.length; i++) {
                to.put(i, (byte) (flags[i] ? 1 : 0));
            }
        };
        return new Region(flags.length, Data.of(flags), load, store);
    }

    /** All of the memory. */
    Data whole() {
        return whole;
    }

    /** Items whose origin is {@code offset} bytes into the region. */
    Data at(long offset, long count, Datatype type) {
        return bounded(whole.at(offset, count, type));
    }

    /** A layout may overlap itself, so its region does not bound it. */
    static Data bounded(Data data) {
        if (data.bytes() > MAX_BYTES) {
            throw new IllegalArgumentException(
                    data + " packs to " + data.bytes() + " bytes; the limit is " + MAX_BYTES);
        }
        return data;
    }

    /** Overwrites all of it. */
    void fill(byte[] contents) {
        load.accept(ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN));
    }

    /** A copy of what it holds now. */
    byte[] snapshot() {
        byte[] copy = new byte[bytes];
        store.accept(ByteBuffer.wrap(copy).order(ByteOrder.LITTLE_ENDIAN));
        return copy;
    }
}
