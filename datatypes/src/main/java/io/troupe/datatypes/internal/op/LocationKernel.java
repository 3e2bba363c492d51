package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.memory.Words;

/**
 * MINLOC and MAXLOC on packed pairs. The value is what MIN or MAX would give, so a NaN wins; among equal values the
 * lowest index does. The result is therefore the same in every order.
 */
record LocationKernel(Element value, boolean max) implements Kernel<byte[]> {
    @Override
    public void apply(byte[] a, byte[] b, byte[] c, int from, int to) {
        int width = value.size();
        for (int at = from; at < to; at += width + Integer.BYTES) {
            long x = Words.load(a, at, width);
            long y = Words.load(b, at, width);
            long i = Words.load(a, at + width, Integer.BYTES);
            long j = Words.load(b, at + width, Integer.BYTES);
            int preference = preference(x, y);
            // Equal values differ in their bits only if they are NaNs, or zeros of both signs.
            long tied = max && !Double.isNaN(real(x)) ? x & y : x | y;
            Words.store(c, at, width, preference == 0 ? tied : preference > 0 ? x : y);
            Words.store(c, at + width, Integer.BYTES, preference == 0 ? Math.min(i, j) : preference > 0 ? i : j);
        }
    }

    /** Positive if x wins, negative if y does. */
    private int preference(long x, long y) {
        if (value != Element.FLOAT && value != Element.DOUBLE) {
            return max ? Long.compare(x, y) : Long.compare(y, x);
        }
        double u = real(x);
        double v = real(y);
        // Double.compare puts NaN above everything.
        return u == v ? 0 : max ? Double.compare(u, v) : Double.compare(-u, -v);
    }

    private double real(long bits) {
        return value == Element.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }
}
