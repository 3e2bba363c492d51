package io.troupe.collectives.internal.schedule;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The packed sizes of the consecutive blocks of a space. Equal blocks take constant memory. */
public final class Sizes {
    public static final Sizes NONE = uniform(0, 0);

    private final int count;
    private final long each;
    private final long @Nullable [] offsets;

    private Sizes(int count, long each, long @Nullable [] offsets) {
        this.count = count;
        this.each = each;
        this.offsets = offsets;
    }

    public static Sizes uniform(int count, long each) {
        return new Sizes(count, each, null);
    }

    /** Throws {@link ArithmeticException} if the sum overflows. */
    public static Sizes of(long... bytes) {
        long[] offsets = new long[bytes.length + 1];
        for (int i = 0; i < bytes.length; i++) {
            offsets[i + 1] = Math.addExact(offsets[i], bytes[i]);
        }
        return new Sizes(bytes.length, 0, offsets);
    }

    public int count() {
        return count;
    }

    /** Where a block starts; {@code offset(count())} is the total. */
    public long offset(int block) {
        return offsets == null ? block * each : offsets[block];
    }

    public long bytes(int block) {
        return offset(block + 1) - offset(block);
    }

    public long total() {
        return offset(count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sizes that
                && count == that.count
                && each == that.each
                && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * count + Long.hashCode(each)) + Arrays.hashCode(offsets);
    }
}
