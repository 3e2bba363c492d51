package io.troupe.collectives.internal.topology;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Chooses balanced lengths for a grid, as MPI_Dims_create does. */
public final class Factoring {
    private Factoring() {}

    /** Replaces each 0 so that the product is {@code ranks}, with the largest factor as small as it can be, and so on. */
    public static int[] fillIn(int ranks, int[] lengths) {
        int rest = ranks;
        for (int length : lengths) {
            rest = length < 0 || (length > 0 && rest % length != 0) ? 0 : rest / Math.max(1, length);
        }
        int[] factors = new int
                [(int) Arrays.stream(lengths).filter(length -> length == 0).count()];
        if (rest < 1 || !factor(rest, rest, divisors(rest), factors, 0)) {
            throw new IllegalArgumentException(
                    "no grid of " + ranks + " ranks has the lengths " + Arrays.toString(lengths));
        }
        int[] filled = lengths.clone();
        int next = 0;
        for (int d = 0; d < filled.length; d++) {
            if (filled[d] == 0) {
                filled[d] = factors[next++];
            }
        }
        return filled;
    }

    private static int[] divisors(int number) {
        return IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(divisor -> number % divisor == 0)
                .flatMap(divisor -> IntStream.of(divisor, number / divisor))
                .distinct()
                .sorted()
                .toArray();
    }

    private static boolean factor(int rest, int most, int[] divisors, int[] factors, int from) {
        if (rest == 1 || from == factors.length) {
            Arrays.fill(factors, from, factors.length, 1);
            return rest == 1;
        }
        for (int divisor : divisors) {
            if (divisor > 1
                    && divisor <= most
                    && rest % divisor == 0
                    && factor(rest / divisor, divisor, divisors, factors, from + 1)) {
                factors[from] = divisor;
                return true;
            }
        }
        return false;
    }
}
