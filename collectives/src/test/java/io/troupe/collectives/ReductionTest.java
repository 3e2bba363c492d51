package io.troupe.collectives;

import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.datatypes.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReductionTest {
    private static final Datatype PAIR = Datatype.contiguous(2, LONG);

    /** (m1, v1) op (m2, v2) = (m1 m2, v1 m2 + v2), so with m = 10 the digits of v spell the order of the operands. */
    private static final Op SPELL = Op.ofItems((left, right) -> {
        for (int i = 0; i < left.count(); i++) {
            long scale = right.getLong(i, 0);
            right.putLong(i, 8, left.getLong(i, 8) * scale + right.getLong(i, 8));
            right.putLong(i, 0, left.getLong(i, 0) * scale);
        }
    });

    private static long[] repeated(int items, long m, long v) {
        long[] values = new long[2 * items];
        Arrays.setAll(values, i -> i % 2 == 0 ? m : v);
        return values;
    }

    private static Data pairs(long[] values) {
        return Data.of(values, 0, values.length / 2, PAIR);
    }

    @ParameterizedTest
    @EnumSource
    void scratchCoversATypeThatStartsPastItsOrigin(Form form) {
        Datatype type = Datatype.resized(Datatype.hindexed(new long[] {2}, new long[] {8}, INT), 0, 12);
        SharedCluster.run(3, world -> {
            int r = world.rank();
            int base = 10 * (r + 1);
            Data in =
                    Data.of(new int[] {0, 0, base, base + 1, 0, base + 2, base + 3, 0, base + 4, base + 5}, 0, 3, type);
            int[] out = new int[10];
            Data all = Data.of(out, 0, 3, type);
            int[] sums = {-1, -1, 60, 63, -1, 66, 69, -1, 72, 75};

            Arrays.fill(out, -1);
            form.run(world, calls -> calls.allreduce(in, all, Op.SUM));
            assertThat(out).isEqualTo(sums);

            Arrays.fill(out, -1);
            IntStream.range(0, 3).forEach(root -> form.run(world, calls -> calls.reduce(in, all, Op.SUM, root)));
            assertThat(out).isEqualTo(sums);

            form.run(world, calls -> calls.scan(in, all, Op.SUM));
            if (r == 1) {
                assertThat(out).containsExactly(-1, -1, 30, 32, -1, 34, 36, -1, 38, 40);
            }

            int[] share = {-1, -1, -1, -1};
            form.run(world, calls -> calls.reduceScatter(in, Data.of(share, 0, 1, type), new long[] {1, 1, 1}, Op.SUM));
            assertThat(share).containsExactly(-1, -1, 60 + 6 * r, 63 + 6 * r);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aNegativeExtentReducesBackwards(Form form) {
        SharedCluster.run(3, world -> {
            int[] values =
                    IntStream.range(0, 3).map(i -> 10 * (world.rank() + 1) + i).toArray();
            form.run(world, calls -> calls.allreduce(Data.of(values, 2, 3, Datatype.resized(INT, 0, -4)), Op.SUM));
            assertThat(values).containsExactly(60, 63, 66);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 40_000})
    void operandsOfAnOpThatIsNotCommutativeStayInRankOrder(int items) {
        SharedCluster.run(
                5,
                world -> Form.each(form -> {
                    int r = world.rank();
                    long[] all = repeated(items, 100_000, 12_345);
                    for (boolean inPlace : List.of(false, true)) {
                        Data in = pairs(repeated(items, 10, r + 1));
                        long[] out = new long[2 * items];
                        Runnable reset = () -> Data.copy(in, 0, Data.of(out), 0, in.bytes());

                        reset.run();
                        form.run(
                                world,
                                c -> inPlace ? c.allreduce(pairs(out), SPELL) : c.allreduce(in, pairs(out), SPELL));
                        assertThat(out).isEqualTo(all);

                        IntStream.range(0, 5).forEach(root -> {
                            reset.run();
                            form.run(
                                    world,
                                    c -> inPlace
                                            ? c.reduce(pairs(out), SPELL, root)
                                            : c.reduce(in, pairs(out), SPELL, root));
                            assertThat(out).isEqualTo(r == root ? all : repeated(items, 10, r + 1));
                        });

                        long[] counts = new long[5];
                        Arrays.fill(counts, items / 5);
                        Data share = Data.of(out, 0, items / 5, PAIR);
                        reset.run();
                        form.run(
                                world,
                                c -> inPlace
                                        ? c.reduceScatterBlock(pairs(out), SPELL)
                                        : c.reduceScatterBlock(in, share, SPELL));
                        assertThat(Arrays.copyOf(out, 2 * items / 5)).isEqualTo(repeated(items / 5, 100_000, 12_345));
                        reset.run();
                        form.run(
                                world,
                                c -> inPlace
                                        ? c.reduceScatter(pairs(out), counts, SPELL)
                                        : c.reduceScatter(in, share, counts, SPELL));
                        assertThat(Arrays.copyOf(out, 2 * items / 5)).isEqualTo(repeated(items / 5, 100_000, 12_345));

                        reset.run();
                        form.run(world, c -> inPlace ? c.scan(pairs(out), SPELL) : c.scan(in, pairs(out), SPELL));
                        assertThat(out).isEqualTo(spelled(items, r + 1));
                        reset.run();
                        form.run(world, c -> inPlace ? c.exscan(pairs(out), SPELL) : c.exscan(in, pairs(out), SPELL));
                        assertThat(out).isEqualTo(spelled(items, Math.max(1, r)));
                    }
                }));
    }

    private static long[] spelled(int items, int digits) {
        return repeated(items, (long) Math.pow(10, digits), Long.parseLong("12345".substring(0, digits)));
    }

    @Test
    void anItemLargerThanAChunkIsReducedWhole() {
        int longs = 100_003;
        Datatype big = Datatype.contiguous(longs, LONG);
        Op addEnds = Op.ofItems((left, right) -> {
            for (int i = 0; i < left.count(); i++) {
                right.putLong(i, 0, right.getLong(i, 0) + left.getLong(i, 8L * (longs - 1)));
            }
        });
        SharedCluster.run(2, world -> {
            long[] values = new long[3 * longs];
            Arrays.fill(values, world.rank() + 1);
            world.allreduce(Data.of(values, 0, 3, big), addEnds);
            assertThat(values)
                    .isEqualTo(IntStream.range(0, 3 * longs)
                            .mapToLong(i -> i % longs == 0 ? 3 : 2)
                            .toArray());
        });
    }

    @ParameterizedTest
    @EnumSource
    void noInputIsOverwrittenWhileItIsStillNeeded(Form form) {
        SharedCluster.run(4, world -> {
            int[] in = new int[16_384];
            int[] out = new int[in.length];
            Arrays.fill(in, 1 << world.rank());
            form.run(
                    world,
                    calls -> calls.allreduce(
                            Data.of(in), Data.of(out), Op.ofInts(Integer::sum).commutative()));
            assertThat(out).containsOnly(15);
            assertThat(in).containsOnly(1 << world.rank());
        });
    }

    @Test
    void minDoesNotDependOnWhoHoldsWhat() {
        SharedCluster.run(3, world -> {
            for (int shift = 0; shift < 3; shift++) {
                int place = (world.rank() + shift) % 3;
                double[] values = {place == 0 ? -0.0 : 0.0, new double[] {2, Double.NaN, 5}[place]};
                world.allreduce(values, Op.MIN);
                assertThat(Arrays.toString(values)).isEqualTo("[-0.0, NaN]");
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 33})
    void unsignedValuesCompareAsSuchAndOverflowWraps(int count) {
        SharedCluster.run(2, world -> {
            byte[] own = {(byte) (100 + 100 * world.rank())};
            byte[] result = new byte[1];
            world.allreduce(
                    Data.of(own, 0, 1, Datatype.UNSIGNED_BYTE), Data.of(result, 0, 1, Datatype.UNSIGNED_BYTE), Op.MAX);
            assertThat(Byte.toUnsignedInt(result[0])).isEqualTo(200);

            short[] shorts = new short[count];
            Arrays.fill(shorts, (short) 20_000);
            world.allreduce(shorts, Op.SUM);
            assertThat(shorts).containsOnly((short) -25_536);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 100_001})
    void floatingPointSumsHaveTheSameBitsOnEveryRankAndInEveryRun(int count) {
        Set<Integer> results = ConcurrentHashMap.newKeySet();
        SharedCluster.run(
                7,
                world -> Form.each(form -> {
                    double[] values =
                            new Random(world.rank()).doubles(count, -1e9, 1e9).toArray();
                    form.run(world, calls -> calls.allreduce(values, Op.SUM));
                    results.add(Arrays.hashCode(values));
                }));
        assertThat(results).hasSize(1);
    }

    @Test
    void startingACallNeverRunsTheOpOnTheCallersThread() {
        SharedCluster.run(2, world -> {
            Set<Thread> ranOn = ConcurrentHashMap.newKeySet();
            Op recording = Op.ofInts((a, b) -> {
                ranOn.add(Thread.currentThread());
                return a + b;
            });
            int[] value = {1};
            Request early = world.rank() == 0 ? world.async().allreduce(value, recording) : null;
            world.sendReceive(Data.EMPTY, 1 - world.rank(), 0, Data.EMPTY, 1 - world.rank(), 0);
            ranOn.clear();
            (early == null ? world.async().allreduce(value, recording) : early)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get();
            assertThat(value).containsExactly(2);
            assertThat(ranOn).doesNotContain(Thread.currentThread());
        });
    }
}
