package io.troupe.collectives;

import java.math.BigInteger;
import java.util.stream.DoubleStream;

/**
 * A sum of doubles with no rounding until it is read, so that its value does not depend on the order of its terms. Pass it to
 * {@link Communicator#exactSum(ExactSum)} for the sum over all ranks. It is not safe for several threads.
 *
 * <p>It is a superaccumulator (Neal, arXiv:1505.05571): one integer, in units of the least double, that is wide enough for any sum.
 */
public final class ExactSum {
    private static final int FRACTION_BITS = 52;
    private static final long FRACTION = (1L << FRACTION_BITS) - 1;
    private static final int EXPONENT = 0x7ff;
    private static final long DIGIT = 0xffffffffL;

    /** Of 32 bits each: the 2,098 of a double's range, and room for 2^63 terms. Each is a long, so that carries can wait. */
    private static final int DIGITS = 68;

    private static final int TERMS_BETWEEN_CARRIES = 1 << 29;

    // After the digits come flags for what no integer can hold. They, too, combine by addition.
    private static final int NAN = DIGITS;
    private static final int POSITIVE_INFINITY = DIGITS + 1;
    private static final int NEGATIVE_INFINITY = DIGITS + 2;
    private static final int NEGATIVE_ZERO = DIGITS + 3;
    private static final int OTHER_FINITE = DIGITS + 4;
    private static final int WORDS = DIGITS + 5;

    /** One for each sign and exponent. Clearing and reading them repays itself for about so many terms. */
    private static final int BUCKETS = 1 << 12;

    private final long[] words;
    private int termsSinceCarry;

    /** A sum of no terms, whose value is 0. */
    public ExactSum() {
        this(new long[WORDS]);
    }

    /** From the sum of up to 2^30 results of {@link #toWords}. */
    ExactSum(long[] words) {
        this.words = words;
    }

    /** Adds a term, and returns this sum. */
    public ExactSum add(double value) {
        long bits = Double.doubleToRawLongBits(value);
        if (Double.isFinite(value)) {
            words[bits == Long.MIN_VALUE ? NEGATIVE_ZERO : OTHER_FINITE] = 1;
            add((int) (bits >>> FRACTION_BITS), significand(bits));
        } else {
            words[Double.isNaN(value) ? NAN : value > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY] = 1;
        }
        return this;
    }

    /** Adds each as a term, and returns this sum. For many terms this is several times as fast as adding them one by one. */
    public ExactSum add(double[] values) {
        if (values.length < BUCKETS / 2) {
            DoubleStream.of(values).forEach(this::add);
            return this;
        }
        if (addByExponent(values)) {
            DoubleStream.of(values).filter(value -> !Double.isFinite(value)).forEach(this::add);
        }
        boolean onlyNegativeZeros = DoubleStream.of(values).allMatch(value -> Double.compare(value, -0.0) == 0);
        words[onlyNegativeZeros ? NEGATIVE_ZERO : OTHER_FINITE] = 1;
        return this;
    }

    /** Terms of one sign and exponent add up as plain integers. Returns whether it left out any that are not finite. */
    private boolean addByExponent(double[] values) {
        long[] buckets = new long[BUCKETS];
        boolean leftOut = false;
        for (double value : values) {
            long bits = Double.doubleToRawLongBits(value);
            int bucket = (int) (bits >>> FRACTION_BITS) & (BUCKETS - 1);
            long sum = buckets[bucket] + significand(bits);
            buckets[bucket] = sum;
            if (sum < 0) {
                leftOut |= !empty(buckets, bucket);
            }
        }
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            leftOut |= buckets[bucket] != 0 && !empty(buckets, bucket);
        }
        return leftOut;
    }

    /** Returns whether the bucket is one of finite terms. */
    private boolean empty(long[] buckets, int bucket) {
        boolean finite = (bucket & EXPONENT) != EXPONENT;
        if (finite) {
            add(bucket, buckets[bucket]);
        }
        buckets[bucket] = 0;
        return finite;
    }

    /** With no branch, since zeros, which lack the leading 1, may come at random. */
    private static long significand(long bits) {
        long leading = ((bits >>> FRACTION_BITS & EXPONENT) + EXPONENT) >>> 11;
        return (bits & FRACTION) | leading << FRACTION_BITS;
    }

    /** {@code magnitude} is unsigned, and counts in the last place of a double with this sign and exponent. */
    private void add(int signAndExponent, long magnitude) {
        int place = Math.max(0, (signAndExponent & EXPONENT) - 1);
        int digit = place / Integer.SIZE;
        int shift = place % Integer.SIZE;
        long sign = signAndExponent > EXPONENT ? -1 : 1;
        long high = magnitude >>> (Integer.SIZE - shift);
        words[digit] += sign * (magnitude << shift & DIGIT);
        words[digit + 1] += sign * (high & DIGIT);
        words[digit + 2] += sign * (high >>> Integer.SIZE);
        if (++termsSinceCarry == TERMS_BETWEEN_CARRIES) {
            carry();
        }
    }

    /** Leaves the sign in the last digit alone. */
    private void carry() {
        for (int digit = 0; digit < DIGITS - 1; digit++) {
            words[digit + 1] += words[digit] >> Integer.SIZE;
            words[digit] &= DIGIT;
        }
        termsSinceCarry = 0;
    }

    /** A copy that can be added to others word by word. */
    long[] toWords() {
        carry();
        return words.clone();
    }

    /**
     * The double nearest to the sum, or of two the even one. It is infinite if a term is, or if the sum itself is too large. It is NaN if a
     * term is, or if there are infinities of both signs. It is -0.0 only if there are terms, and all are -0.0.
     */
    public double value() {
        if (words[NAN] > 0 || (words[POSITIVE_INFINITY] > 0 && words[NEGATIVE_INFINITY] > 0)) {
            return Double.NaN;
        }
        if (words[POSITIVE_INFINITY] > 0 || words[NEGATIVE_INFINITY] > 0) {
            return words[POSITIVE_INFINITY] > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        if (words[OTHER_FINITE] == 0) {
            return words[NEGATIVE_ZERO] > 0 ? -0.0 : 0.0;
        }
        BigInteger sum = BigInteger.ZERO;
        for (int digit = DIGITS - 1; digit >= 0; digit--) {
            sum = sum.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(words[digit]));
        }
        return Math.copySign(rounded(sum.abs()), (double) sum.signum());
    }

    private static double rounded(BigInteger units) {
        int dropped = Math.max(0, units.bitLength() - FRACTION_BITS - 1);
        long kept = units.shiftRight(dropped).longValueExact();
        boolean roundsUp =
                dropped > 0 && units.testBit(dropped - 1) && (units.getLowestSetBit() < dropped - 1 || (kept & 1) == 1);
        // Both factors are exact, so only an overflow can change the product.
        return Math.scalb((double) (roundsUp ? kept + 1 : kept), dropped + Double.MIN_EXPONENT - FRACTION_BITS);
    }
}
