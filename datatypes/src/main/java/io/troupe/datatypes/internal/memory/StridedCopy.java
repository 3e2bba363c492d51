package io.troupe.datatypes.internal.memory;

import java.nio.MappedByteBuffer;

/**
 * Copies equally spaced blocks to or from consecutive bytes. Short blocks are treated as the rows of a table, and moved
 * a column of words at a time, so that the inner loop is long and has no call in it.
 */
public final class StridedCopy {
    private static final int MIN_ROWS = 4;
    private static final int MAX_COLUMNS = 8;
    private static final Staging STAGING = new Staging();

    private StridedCopy() {}

    /** Copies {@code rows} blocks of {@code length} bytes: out of {@code spread} if {@code gather}, else into it. */
    public static void copy(
            boolean gather, Memory spread, long at, long stride, long length, long rows, Memory packed, long packedAt) {
        int width = spread.raw() ? Integer.lowestOneBit((int) length | Long.BYTES) : spread.grain;
        boolean byColumn = rows >= MIN_ROWS
                && length <= (long) MAX_COLUMNS * width
                && spread.phase(at | stride | length) == 0
                && (gather || Math.abs(stride) >= length);
        if (!byColumn) {
            for (long row = 0; row < rows; row++) {
                if (gather) BlockCopy.copy(spread, at + row * stride, packed, packedAt + row * length, length);
                else BlockCopy.copy(packed, packedAt + row * length, spread, at + row * stride, length);
            }
            return;
        }
        boolean direct = packed.isArrayOf(spread.primitive) && packed.phase(packedAt) == 0;
        Memory near = direct ? packed : STAGING.of(spread.primitive);
        // A batch must fit the stage, and stay in cache from one column to the next.
        long batch = direct && length == width ? rows : Staging.BYTES / length;
        for (long row = 0; row < rows; row += batch) {
            int count = (int) Math.min(batch, rows - row);
            long spreadAt = at + row * stride;
            long farAt = packedAt + row * length;
            long nearAt = direct ? farAt : 0;
            if (!direct && !gather) BlockCopy.copy(packed, farAt, near, 0, count * length);
            for (int x = 0; x < length; x += width) {
                if (gather) column(spread, spreadAt + x, stride, near, nearAt + x, length, width, count);
                else column(near, nearAt + x, length, spread, spreadAt + x, stride, width, count);
            }
            if (!direct && gather) BlockCopy.copy(near, 0, packed, farAt, count * length);
        }
    }

    /** Both sides have the same primitive, and at least one is an array. */
    private static void column(
            Memory from, long fromAt, long fromStride, Memory to, long toAt, long toStride, int width, int count) {
        Primitive type = from.primitive;
        int f = type.index(fromAt);
        int t = type.index(toAt);
        int fromStep = type.index(fromStride);
        int toStep = type.index(toStride);
        if (!from.raw() || (width == 1 && from.isArrayOf(type) && to.isArrayOf(type))) {
            TypedColumns.copy(from.store, f, fromStep, to.store, t, toStep, count);
        } else if (from.store instanceof byte[] in && to.store instanceof byte[] out) {
            Words.column(in, f, fromStep, out, t, toStep, width, count);
        } else if (from.store instanceof MappedByteBuffer in && to.store instanceof byte[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep)
                Words.store(out, t, width, Words.load(in, f, width));
        } else if (from.store instanceof byte[] in && to.store instanceof MappedByteBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep)
                Words.store(out, t, width, Words.load(in, f, width));
        } else {
            for (int i = 0; i < count; i++) {
                Words.store(
                        to.store, toAt + i * toStride, width, Words.load(from.store, fromAt + i * fromStride, width));
            }
        }
    }
}
