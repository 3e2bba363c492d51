package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactSumTest {
    @ParameterizedTest
    @CsvSource({
        "1e308 1e308 -1e308 -1e308 1e-300, 1e-300",
        "1 0x1p-53 0x1p-106, 0x1.0000000000001p0",
        "1 0x1p-53, 1",
        "0x1.0000000000001p0 0x1p-53, 0x1.0000000000002p0",
        "-1 -0x1p-53 -0x1p-1074, -0x1.0000000000001p0",
        "0x1p-1022 -0x1p-1074, 0x0.fffffffffffffp-1022",
        "0x1.fffffffffffffp1023 0x1p970, Infinity",
        "0x1.fffffffffffffp1023 0x1p970 -0x1p-1074, 0x1.fffffffffffffp1023",
        "-1e308 -1e308, -Infinity",
        "Infinity -1e308 -1e308 -1e308, Infinity",
        "Infinity 1 -Infinity, NaN",
        "1 NaN, NaN",
        "-0.0 -0.0, -0.0",
        "-0.0 0.0, 0.0",
        "-1 1 -0.0, 0.0"
    })
    void itIsTheExactSumRoundedOnce(String terms, String sum) {
        double[] values =
                Stream.of(terms.split(" ")).mapToDouble(Double::parseDouble).toArray();
        // A term of -0.0 changes no sum, and so many take the path for long arrays.
        double[] padded = Arrays.copyOf(values, 5000);
        Arrays.fill(padded, values.length, padded.length, -0.0);

        assertSame(new ExactSum().add(values).value(), Double.parseDouble(sum));
        assertSame(new ExactSum().add(padded).value(), Double.parseDouble(sum));
    }

    @Test
    void infinitiesCountEvenIfTheyFillTheirBucket() {
        double[] values = new double[4096];
        Arrays.fill(values, Double.NEGATIVE_INFINITY);

        assertSame(new ExactSum().add(values).value(), Double.NEGATIVE_INFINITY);
    }

    @Property(tries = 150, seed = "1")
    void itMatchesBigDecimal(@ForAll long seed) {
        double[] values = terms(new Random(seed));

        assertSame(new ExactSum().add(values).value(), reference(values));
    }

    @Test
    void everyRankGetsTheSameSumHoweverTheTermsAreDealtOut() {
        for (int ranks : List.of(1, 3, 4)) {
            SharedCluster.run(ranks, world -> {
                for (int seed = 0; seed < 5; seed++) {
                    Random random = new Random(seed);
                    double[] all = terms(random);
                    double[] own = DoubleStream.of(all)
                            .filter(value -> random.nextInt(ranks) == world.rank())
                            .toArray();
                    ExactSum running = new ExactSum();
                    DoubleStream.of(own).forEach(running::add);
                    double expected = reference(all);

                    assertSame(world.exactSum(own), expected);
                    assertSame(world.exactSum(running), expected);
                    assertSame(world.exactSumAsync(own).toCompletableFuture().join(), expected);
                    assertSame(
                            world.exactSumAsync(running).toCompletableFuture().join(), expected);
                }
                assertSame(world.exactSum(new double[0]), 0.0);
                assertSame(world.exactSum(world.rank() == 0 ? new double[] {-0.0} : new double[0]), -0.0);
            });
        }
    }

    /** Few or many, over a narrow or a wide range, and mostly cancelling or all of one sign. */
    private static double[] terms(Random random) {
        int span = 1 << random.nextInt(12);
        int least = random.nextInt(Math.max(1, 2047 - span));
        boolean cancels = random.nextBoolean();
        double[] values = new double
                [random.nextInt(4) == 0 ? 2048 + random.nextInt(span > 4 ? 100 : 8000) : 1 + random.nextInt(40)];
        for (int i = 0; i < values.length; i++) {
            long exponent = Math.min(2046, least + random.nextInt(span));
            values[i] = cancels && i > 0 && random.nextBoolean()
                    ? -values[i - 1]
                    : Double.longBitsToDouble(exponent << 52 | random.nextLong() >>> 12);
        }
        return values;
    }

    /** Through text, as BigDecimal's own conversion is not correctly rounded on every JDK. */
    private static double reference(double[] values) {
        return Double.parseDouble(DoubleStream.of(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .toString());
    }

    private static void assertSame(double actual, double expected) {
        assertThat(Double.toHexString(actual)).isEqualTo(Double.toHexString(expected));
    }
}
