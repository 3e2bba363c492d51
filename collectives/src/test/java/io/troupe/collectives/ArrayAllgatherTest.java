package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.troupe.runtime.TroupeException.Reason;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrayAllgatherTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 31, 32, 20_000})
    void lengthsDifferAndMayBeZero(int step) {
        IntFunction<double[]> arrayOf =
                rank -> new Random(rank).doubles((long) rank * step).toArray();
        double[][] all = IntStream.range(0, 5).mapToObj(arrayOf).toArray(double[][]::new);
        SharedCluster.run(5, world -> {
            double[] own = arrayOf.apply(world.rank());
            CompletionStage<double[][]> pending = world.allgathervAsync(own);
            double[][] gathered = world.allgatherv(own);
            assertThat(Arrays.deepEquals(gathered, all)).isTrue();
            assertThat(gathered[world.rank()]).isNotSameAs(own);
            assertThat(Arrays.deepEquals(pending.toCompletableFuture().join(), all))
                    .isTrue();
        });
    }

    @Test
    void narrowTypesTravelToo() {
        SharedCluster.run(2, world -> {
            assertThat(world.allgatherv("abc".substring(world.rank()).toCharArray()))
                    .isEqualTo(new char[][] {{'a', 'b', 'c'}, {'b', 'c'}});
            assertThat(world.allgatherv(new boolean[] {world.rank() == 1}))
                    .isEqualTo(new boolean[][] {{false}, {true}});
        });
    }

    @Test
    void anotherTypeOfArrayIsAMismatchAndNoArrayARefusal() {
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                assertFails(Reason.MISMATCH, () -> world.allgatherv(new long[1]))
                        .hasMessageContainingAll("arrays of LONG", "arrays of DOUBLE");
                assertFails(Reason.PEER_FAILED, () -> world.allgatherv(new long[1]));
            } else {
                assertFails(Reason.MISMATCH, () -> world.allgatherv(new double[1]));
                assertThatNullPointerException().isThrownBy(() -> world.allgatherv((long[]) null));
            }
            assertStillUsable(world);
        });
    }
}
