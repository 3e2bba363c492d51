package io.troupe.samples.gups;

/** RandomAccess's updates: the powers of x modulo x^64 + x^2 + x + 1, over GF(2). */
final class UpdateStream {
    private static final long POLYNOMIAL = 7;

    private UpdateStream() {}

    /** Multiplies by x. */
    static long next(long state) {
        return (state << 1) ^ (state < 0 ? POLYNOMIAL : 0);
    }

    /** The state after so many steps from 1, by square-and-multiply. */
    static long after(long steps) {
        long state = 1;
        for (long bit = Long.highestOneBit(steps); bit != 0; bit >>>= 1) {
            state = square(state);
            if ((steps & bit) != 0) {
                state = next(state);
            }
        }
        return state;
    }

    private static long square(long value) {
        long product = 0;
        for (long bit = Long.MIN_VALUE; bit != 0; bit >>>= 1) {
            product = next(product) ^ ((value & bit) != 0 ? value : 0);
        }
        return product;
    }
}
