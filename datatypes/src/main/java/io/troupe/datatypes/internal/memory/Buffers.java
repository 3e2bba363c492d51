package io.troupe.datatypes.internal.memory;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The absolute bulk operations that every buffer class has and {@link Buffer} does not declare. */
final class Buffers {
    private Buffers() {}

    static Primitive primitiveOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer) return Primitive.BYTE;
        if (buffer instanceof DoubleBuffer) return Primitive.DOUBLE;
        if (buffer instanceof FloatBuffer) return Primitive.FLOAT;
        if (buffer instanceof LongBuffer) return Primitive.LONG;
        if (buffer instanceof IntBuffer) return Primitive.INT;
        if (buffer instanceof ShortBuffer) return Primitive.SHORT;
        return Primitive.CHAR;
    }

    /** The little-endian elements of {@code bytes} from byte {@code phase} on. */
    static Buffer view(ByteBuffer bytes, int phase, Primitive primitive) {
        ByteBuffer rest = bytes.slice(phase, bytes.capacity() - phase).order(ByteOrder.LITTLE_ENDIAN);
        return switch (primitive) {
            case BYTE -> rest;
            case SHORT -> rest.asShortBuffer();
            case CHAR -> rest.asCharBuffer();
            case INT -> rest.asIntBuffer();
            case FLOAT -> rest.asFloatBuffer();
            case LONG -> rest.asLongBuffer();
            case DOUBLE -> rest.asDoubleBuffer();
            case BOOLEAN -> throw noBooleanBuffer();
        };
    }

    static void read(Primitive primitive, Buffer from, int index, Object array, int offset, int length) {
        switch (primitive) {
            case BYTE -> ((ByteBuffer) from).get(index, (byte[]) array, offset, length);
            case SHORT -> ((ShortBuffer) from).get(index, (short[]) array, offset, length);
            case CHAR -> ((CharBuffer) from).get(index, (char[]) array, offset, length);
            case INT -> ((IntBuffer) from).get(index, (int[]) array, offset, length);
            case FLOAT -> ((FloatBuffer) from).get(index, (float[]) array, offset, length);
            case LONG -> ((LongBuffer) from).get(index, (long[]) array, offset, length);
            case DOUBLE -> ((DoubleBuffer) from).get(index, (double[]) array, offset, length);
            case BOOLEAN -> throw noBooleanBuffer();
        }
    }

    static void write(Primitive primitive, Object array, int offset, Buffer to, int index, int length) {
        switch (primitive) {
            case BYTE -> ((ByteBuffer) to).put(index, (byte[]) array, offset, length);
            case SHORT -> ((ShortBuffer) to).put(index, (short[]) array, offset, length);
            case CHAR -> ((CharBuffer) to).put(index, (char[]) array, offset, length);
            case INT -> ((IntBuffer) to).put(index, (int[]) array, offset, length);
            case FLOAT -> ((FloatBuffer) to).put(index, (float[]) array, offset, length);
            case LONG -> ((LongBuffer) to).put(index, (long[]) array, offset, length);
            case DOUBLE -> ((DoubleBuffer) to).put(index, (double[]) array, offset, length);
            case BOOLEAN -> throw noBooleanBuffer();
        }
    }

    static void transfer(Primitive primitive, Buffer from, int offset, Buffer to, int index, int length) {
        switch (primitive) {
            case BYTE -> ((ByteBuffer) to).put(index, (ByteBuffer) from, offset, length);
            case SHORT -> ((ShortBuffer) to).put(index, (ShortBuffer) from, offset, length);
            case CHAR -> ((CharBuffer) to).put(index, (CharBuffer) from, offset, length);
            case INT -> ((IntBuffer) to).put(index, (IntBuffer) from, offset, length);
            case FLOAT -> ((FloatBuffer) to).put(index, (FloatBuffer) from, offset, length);
            case LONG -> ((LongBuffer) to).put(index, (LongBuffer) from, offset, length);
            case DOUBLE -> ((DoubleBuffer) to).put(index, (DoubleBuffer) from, offset, length);
            case BOOLEAN -> throw noBooleanBuffer();
        }
    }

    private static AssertionError noBooleanBuffer() {
        return new AssertionError("Java has no buffer of booleans");
    }
}
