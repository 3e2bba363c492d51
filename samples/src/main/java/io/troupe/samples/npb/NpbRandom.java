package io.troupe.samples.npb;

/** The generator of the NAS Parallel Benchmarks: multiplication by 5^13, modulo 2^46. */
public final class NpbRandom {
    private static final long MULTIPLIER = 1220703125;
    private static final long MASK = (1L << 46) - 1;

    private long state;

    /** The stream from a seed, less its first {@code skipped} draws, which take logarithmic time. */
    public NpbRandom(long seed, long skipped) {
        state = seed;
        long power = MULTIPLIER;
        for (long rest = skipped; rest > 0; rest >>= 1) {
            if ((rest & 1) == 1) {
                state = (state * power) & MASK;
            }
            power = (power * power) & MASK;
        }
    }

    /** The next draw, between 0 and 1. */
    public double next() {
        state = (state * MULTIPLIER) & MASK;
        return (double) state * 0x1p-46;
    }
}
