package io.troupe.datatypes.internal.memory;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.ShortBuffer;

/**
 * Loads and stores one word of 1, 2, 4 or 8 bytes, held in the low bits of a long. In a typed store the word must be
 * exactly one element. Type tests stand in for virtual calls, which would slow down for good once a program had used
 * a third kind of memory. Every direct byte buffer is a {@link MappedByteBuffer}, whose accessors have one body each.
 */
public final class Words {
    private static final VarHandle ARRAY_LONG = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle ARRAY_INT = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle ARRAY_SHORT = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);

    private Words() {}

    /** Moves one 8-byte word if the stores are the usual ones, in few enough steps to be inlined into any caller. */
    static boolean moveLong(Object from, long fromAt, Object to, long toAt) {
        if (to instanceof MappedByteBuffer direct && (fromAt & 7) == 0) {
            if (from instanceof double[] doubles) direct.putDouble((int) toAt, doubles[(int) (fromAt >> 3)]);
            else if (from instanceof long[] longs) direct.putLong((int) toAt, longs[(int) (fromAt >> 3)]);
            else return false;
            return true;
        }
        if (from instanceof MappedByteBuffer direct && (toAt & 7) == 0) {
            if (to instanceof double[] doubles) doubles[(int) (toAt >> 3)] = direct.getDouble((int) fromAt);
            else if (to instanceof long[] longs) longs[(int) (toAt >> 3)] = direct.getLong((int) fromAt);
            else return false;
            return true;
        }
        return false;
    }

    static long load(Object store, long at, int width) {
        if (store instanceof MappedByteBuffer direct) return load(direct, (int) at, width);
        if (store instanceof double[] doubles) return Double.doubleToRawLongBits(doubles[(int) (at >> 3)]);
        if (store instanceof long[] longs) return longs[(int) (at >> 3)];
        if (store instanceof int[] ints) return ints[(int) (at >> 2)];
        if (store instanceof float[] floats) return Float.floatToRawIntBits(floats[(int) (at >> 2)]);
        if (store instanceof byte[] bytes) return load(bytes, (int) at, width);
        return loadRare(store, at, width);
    }

    static void store(Object store, long at, int width, long word) {
        if (store instanceof MappedByteBuffer direct) store(direct, (int) at, width, word);
        else if (store instanceof double[] doubles) doubles[(int) (at >> 3)] = Double.longBitsToDouble(word);
        else if (store instanceof long[] longs) longs[(int) (at >> 3)] = word;
        else if (store instanceof int[] ints) ints[(int) (at >> 2)] = (int) word;
        else if (store instanceof float[] floats) floats[(int) (at >> 2)] = Float.intBitsToFloat((int) word);
        else if (store instanceof byte[] bytes) store(bytes, (int) at, width, word);
        else storeRare(store, at, word);
    }

    /** The word at {@code at}, sign-extended. */
    public static long load(byte[] bytes, int at, int width) {
        return switch (width) {
            case 8 -> (long) ARRAY_LONG.get(bytes, at);
            case 4 -> (int) ARRAY_INT.get(bytes, at);
            case 2 -> (short) ARRAY_SHORT.get(bytes, at);
            default -> bytes[at];
        };
    }

    public static void store(byte[] bytes, int at, int width, long word) {
        switch (width) {
            case 8 -> ARRAY_LONG.set(bytes, at, word);
            case 4 -> ARRAY_INT.set(bytes, at, (int) word);
            case 2 -> ARRAY_SHORT.set(bytes, at, (short) word);
            default -> bytes[at] = (byte) word;
        }
    }

    /** Moves equally spaced words of 2, 4 or 8 bytes. Each width has its own loop, which tests nothing but bounds. */
    static void column(byte[] from, int f, int fromStep, byte[] to, int t, int toStep, int width, int count) {
        if (width == Long.BYTES) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep)
                ARRAY_LONG.set(to, t, (long) ARRAY_LONG.get(from, f));
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep)
                ARRAY_INT.set(to, t, (int) ARRAY_INT.get(from, f));
        } else {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep)
                ARRAY_SHORT.set(to, t, (short) ARRAY_SHORT.get(from, f));
        }
    }

    static long load(MappedByteBuffer bytes, int at, int width) {
        return switch (width) {
            case 8 -> bytes.getLong(at);
            case 4 -> bytes.getInt(at);
            case 2 -> bytes.getShort(at);
            default -> bytes.get(at);
        };
    }

    static void store(MappedByteBuffer bytes, int at, int width, long word) {
        switch (width) {
            case 8 -> bytes.putLong(at, word);
            case 4 -> bytes.putInt(at, (int) word);
            case 2 -> bytes.putShort(at, (short) word);
            default -> bytes.put(at, (byte) word);
        }
    }

    private static long loadRare(Object store, long at, int width) {
        if (store instanceof DoubleBuffer doubles) return Double.doubleToRawLongBits(doubles.get((int) (at >> 3)));
        if (store instanceof LongBuffer longs) return longs.get((int) (at >> 3));
        if (store instanceof IntBuffer ints) return ints.get((int) (at >> 2));
        if (store instanceof FloatBuffer floats) return Float.floatToRawIntBits(floats.get((int) (at >> 2)));
        if (store instanceof short[] shorts) return shorts[(int) (at >> 1)];
        if (store instanceof char[] chars) return chars[(int) (at >> 1)];
        if (store instanceof ShortBuffer shorts) return shorts.get((int) (at >> 1));
        if (store instanceof CharBuffer chars) return chars.get((int) (at >> 1));
        if (store instanceof boolean[] flags) return flags[(int) at] ? 1 : 0;
        ByteBuffer readOnlyHeap = (ByteBuffer) store;
        long word = 0;
        for (int i = 0; i < width; i++) word |= (readOnlyHeap.get((int) at + i) & 0xFFL) << (Byte.SIZE * i);
        return word;
    }

    private static void storeRare(Object store, long at, long word) {
        if (store instanceof DoubleBuffer doubles) doubles.put((int) (at >> 3), Double.longBitsToDouble(word));
        else if (store instanceof LongBuffer longs) longs.put((int) (at >> 3), word);
        else if (store instanceof IntBuffer ints) ints.put((int) (at >> 2), (int) word);
        else if (store instanceof FloatBuffer floats) floats.put((int) (at >> 2), Float.intBitsToFloat((int) word));
        else if (store instanceof short[] shorts) shorts[(int) (at >> 1)] = (short) word;
        else if (store instanceof char[] chars) chars[(int) (at >> 1)] = (char) word;
        else if (store instanceof ShortBuffer shorts) shorts.put((int) (at >> 1), (short) word);
        else if (store instanceof CharBuffer chars) chars.put((int) (at >> 1), (char) word);
        else ((boolean[]) store)[(int) at] = (byte) word != 0;
    }
}
