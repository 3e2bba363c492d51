package io.troupe.collectives.internal.algorithm.model;

/**
 * One unit of data, carrying the results of three ops at once.
 *
 * @param scale with {@code shift}, an affine map; composing them is associative but not commutative
 * @param sum commutative
 * @param bits neither: like floating point, it tells every order and grouping apart
 */
record Cell(long scale, long shift, long sum, long bits) {
    static Cell of(int rank, long index) {
        long seed = scramble(((long) rank << 32) + index + 1);
        return new Cell(scramble(seed) | 1, seed, seed, seed);
    }

    Cell combine(Cell right) {
        return new Cell(
                scale * right.scale,
                shift * right.scale + right.shift,
                sum + right.sum,
                scramble(scramble(bits) + right.bits));
    }

    boolean matches(Cell expected, boolean commutative) {
        return sum == expected.sum && (commutative || (scale == expected.scale && shift == expected.shift));
    }

    private static long scramble(long value) {
        long product = value * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 29);
    }
}
