package io.troupe.rma;

import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.rma.Fixtures.CLUSTER;
import static io.troupe.rma.Fixtures.assertFails;
import static io.troupe.rma.Fixtures.assertRefused;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.onWindow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.rma.AccessException.Fault;
import io.troupe.runtime.TroupeException.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OperationsTest {
    private static final int[] TENS = {10, 20, 30, 40};
    private static final Datatype PADDED = Datatype.resized(INT, 0, 8);
    private static final Datatype BEFORE_ORIGIN = Datatype.hindexed(new long[] {1}, new long[] {-4}, INT);

    /** Rank 0 acts between fences, and rank 1's window must then hold what is expected. */
    private static void check(int[] initial, Consumer<Window> action, int... expected) {
        onWindow(2, initial, (world, window, cells) -> {
            window.fence();
            if (world.rank() == 0) {
                action.accept(window);
            }
            window.fence();
            assertThat(cells).isEqualTo(world.rank() == 1 ? expected : initial);
        });
    }

    @Test
    void originAndTargetAreEachWalkedWithTheirOwnExtent() {
        Data block = Data.of(new int[] {1, 2, 3, 4}, 0, 1, Datatype.contiguous(4, INT));
        check(TENS, window -> window.accumulate(block, Target.at(1, 0, 4, INT), Op.SUM), 11, 22, 33, 44);

        int[] old = new int[7];
        Data spread = Data.of(old, 0, 4, PADDED);
        check(TENS, window -> window.getAccumulate(block, spread, Target.at(1, 0, 4, INT), Op.SUM), 11, 22, 33, 44);
        assertThat(old).containsExactly(10, 0, 20, 0, 30, 0, 40);
    }

    @Test
    void aConcatenationServesAsWindowOriginAndResult() {
        Fixtures.CLUSTER.run(2, world -> {
            int[] head = {10, 20, 30};
            IntBuffer tail = ByteBuffer.allocateDirect(12).asIntBuffer().put(0, new int[] {40, 50, 60});
            int[][] old = {new int[1], new int[2]};
            try (Window window = Window.create(world, Data.concat(List.of(Data.of(head), Data.of(tail))))) {
                window.fence();
                window.getAccumulate(
                        Data.concat(List.of(ints(1, 2), ints(3))),
                        Data.concat(List.of(Data.of(old[0]), Data.of(old[1]))),
                        Target.at(1 - world.rank(), 0, 3, PADDED),
                        Op.SUM);
                window.fence();
            }
            assertThat(old).isEqualTo(new int[][] {{10}, {30, 50}});
            assertThat(head).containsExactly(11, 20, 32);
            assertThat(tail).isEqualTo(IntBuffer.wrap(new int[] {40, 53, 60}));
        });
    }

    @Test
    void theRangeCheckUsesTheTargetsSpan() {
        Target everyOther = Target.at(1, 0, 1, Datatype.vector(4, 1, 2, INT));
        check(
                TENS,
                window -> assertRefused(Fault.RANGE, () -> window.accumulate(ints(1, 2, 3, 4), everyOther, Op.SUM))
                        .hasMessageContaining("needs 28 bytes from byte 0 on, but the window has 16 bytes"),
                TENS);
    }

    @Test
    void trailingPaddingNeedNotFit() {
        int[] three = {10, 20, 30};
        check(three, window -> window.accumulate(ints(1, 2), Target.at(1, 0, 2, PADDED), Op.SUM), 11, 20, 32);
        check(
                three,
                window -> assertRefused(Fault.RANGE, () -> window.get(ints(0, 0), Target.at(1, 1, 2, PADDED))),
                three);
    }

    @Test
    void aTypeMayReachBeforeItsOriginButNotBeforeTheWindow() {
        check(TENS, window -> window.accumulate(ints(5), Target.at(1, 4, 1, BEFORE_ORIGIN), Op.SUM), 10, 20, 30, 45);
        Target before = Target.at(1, 0, 1, BEFORE_ORIGIN);
        check(TENS, window -> assertRefused(Fault.RANGE, () -> window.accumulate(ints(5), before, Op.SUM)), TENS);
    }

    @Test
    void displacementsCountTheTargetsUnit() {
        CLUSTER.run(2, world -> {
            int[] cells = {-1, -1, -1, -1};
            try (Window window = Window.create(world, Data.of(cells), 4 + 4 * world.rank())) {
                window.fence();
                window.put(ints(9), Target.at(1 - world.rank(), 1));
                window.fence();
                assertThat(cells).isEqualTo(world.rank() == 0 ? new int[] {-1, 9, -1, -1} : new int[] {-1, -1, 9, -1});
                assertThat(window.displacementUnit(1)).isEqualTo(8);
            }
        });
    }

    @Test
    void eachFaultIsToldApartAndChangesNothing() {
        Target first = Target.at(1, 0);
        check(
                TENS,
                window -> {
                    assertRefused(Fault.RANK, () -> window.put(ints(1), Target.at(2, 0)));
                    assertRefused(Fault.RANK, () -> window.lock(-1, LockType.SHARED));
                    assertRefused(Fault.RANGE, () -> window.put(ints(1), Target.at(1, -1)));
                    assertRefused(Fault.RANGE, () -> window.put(ints(1), Target.at(1, 1L << 62)));
                    assertRefused(Fault.TYPE, () -> window.put(Data.of(new float[1]), Target.at(1, 0, 1, INT)))
                            .hasMessageContainingAll("FLOAT elements", "INT elements");
                    assertRefused(Fault.TYPE, () -> window.put(Data.of(new float[1]), first));
                    assertRefused(Fault.TYPE, () -> window.put(ints(1, 2), Target.at(1, 0, 1, INT)))
                            .hasMessageContainingAll("is 8 bytes", "is 4 bytes");
                    assertRefused(Fault.TYPE, () -> window.get(ints(0), Target.at(1, 0, 2, INT)));
                    assertRefused(Fault.TYPE, () -> window.fetchAndOp(ints(1, 2), ints(0, 0), first, Op.SUM));
                    assertRefused(Fault.OP, () -> window.accumulate(ints(1), first, Op.ofInts(Integer::sum)));
                    assertRefused(Fault.OP, () -> window.accumulate(ints(1), first, Op.MAXLOC));
                    window.put(ints(1), Target.at(Communicator.NO_RANK, 99));
                    window.async().put(Data.EMPTY, Target.at(1, 99)).await();
                },
                TENS);
    }

    @Test
    void theSideThatIsWrittenMayBeTheLonger() {
        int[] got = {-1, -1, -1};
        check(
                TENS,
                window -> {
                    window.put(ints(7), Target.at(1, 0, 2, INT));
                    window.get(Data.of(got), Target.at(1, 2, 2, INT));
                },
                7,
                20,
                30,
                40);
        assertThat(got).containsExactly(30, 40, -1);
    }

    @Test
    void swapsAndFetchesApplyInOrder() {
        int[] old = new int[4];
        Target second = Target.at(1, 1);
        check(
                TENS,
                window -> {
                    window.compareAndSwap(second, ints(99), ints(1), Data.of(old, 0, 1));
                    window.compareAndSwap(second, ints(20), ints(2), Data.of(old, 1, 1));
                    window.fetchAndOp(ints(3), Data.of(old, 2, 1), second, Op.REPLACE);
                    window.async()
                            .fetchAndOp(Data.EMPTY, Data.of(old, 3, 1), second, Op.NO_OP)
                            .await();
                },
                10,
                3,
                30,
                40);
        assertThat(old).containsExactly(20, 20, 2, 3);
    }

    @Test
    void accumulatesKeepTheirOrderAcrossBatches() {
        int[] fives = new int[100_000];
        Arrays.fill(fives, 5);
        int[] expected = fives.clone();
        expected[99_999] = 6;
        int[] last = new int[1];
        check(
                new int[100_000],
                window -> {
                    window.accumulate(Data.of(fives), Target.at(1, 0), Op.REPLACE);
                    window.accumulate(ints(1), Target.at(1, 99_999), Op.SUM);
                    window.fetchAndOp(Data.EMPTY, Data.of(last), Target.at(1, 99_999), Op.NO_OP);
                },
                expected);
        assertThat(last).containsExactly(6);
    }

    @Test
    void largeOperationsOnPairsAreCutAtWholeElements() {
        int pairs = 20_000;
        CLUSTER.run(2, world -> {
            try (Window window = Window.allocate(world, 16L * pairs, 16)) {
                ByteBuffer offered = ByteBuffer.allocate(16 * pairs).order(ByteOrder.LITTLE_ENDIAN);
                IntStream.range(0, pairs)
                        .forEach(i -> offered.putDouble(16 * i, i % 2 - 0.5).putInt(16 * i + 8, i));
                window.fence();
                window.accumulate(
                        Data.of(offered, 0, pairs, Datatype.DOUBLE_INT), Target.at(1 - world.rank(), 0), Op.MAXLOC);
                window.fence();
                ByteBuffer own = window.buffer();
                assertThat(IntStream.range(0, pairs)).allMatch(i -> own.getInt(16 * i + 8) == i % 2 * i);
            }
        });
    }

    @Test
    void typesBeyondTheCachesBoundsStillArrive() {
        int blocks = 100_000;
        long[] scattered =
                LongStream.range(0, blocks).map(i -> 3 * i + i * i % 7 % 2).toArray();
        int[] expected = new int[3 * blocks];
        Arrays.stream(scattered).forEach(at -> expected[(int) at] += 2);
        IntStream.range(2, 600).forEach(stride -> expected[stride] += 2);
        int[] ones = IntStream.range(0, blocks).map(i -> 1).toArray();
        Target huge = Target.at(1, 0, 1, Datatype.indexedBlock(1, scattered, INT));
        check(
                new int[3 * blocks],
                window -> {
                    for (int round = 0; round < 2; round++) {
                        for (int stride = 2; stride < 600; stride++) {
                            window.accumulate(
                                    ints(0, 1), Target.at(1, 0, 1, Datatype.vector(2, 1, stride, INT)), Op.SUM);
                        }
                        window.accumulate(Data.of(ones), huge, Op.SUM);
                    }
                },
                expected);
    }

    @Test
    void sizesMayDifferAndBeZero() {
        CLUSTER.run(3, world -> {
            long[] cells = new long[world.rank()];
            try (Window window = Window.create(world, Data.of(cells))) {
                window.lockAll();
                assertRefused(Fault.RANGE, () -> window.fetchAndAdd(0, 0, 1));
                window.fetchAndAdd(2, 1, 5);
                long[] winners = {window.compareAndSwap(1, 0, 0, 7) == 0 ? 1 : 0};
                window.unlockAll();
                window.free();
                world.allreduce(winners, Op.SUM);
                assertThat(winners).containsExactly(1);
                assertThat(cells).isEqualTo(new long[][] {{}, {7}, {0, 15}}[world.rank()]);
                assertThat(window.bytes(2)).isEqualTo(16);
            }
        });
    }

    @Test
    void aWindowOverPartOfAnArrayEndsWhereThatDoes() {
        CLUSTER.run(1, world -> {
            int[] cells = new int[4];
            try (Window window = Window.create(world, Data.of(cells, 1, 2))) {
                window.fence();
                window.put(ints(1, 2), Target.at(0, 0));
                assertRefused(Fault.RANGE, () -> window.put(ints(3), Target.at(0, 2)));
                window.free();
            }
            assertThat(cells).containsExactly(0, 1, 2, 0);
        });
    }

    @Test
    void unfitMemoryOnOneRankFailsEveryRanksCreation() {
        CLUSTER.run(2, world -> {
            if (world.rank() == 0) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> Window.create(world, Data.of(new int[4], 0, 2, PADDED)))
                        .withMessageContaining("must be contiguous");
                assertThatNullPointerException().isThrownBy(() -> Window.create(world, null));
                assertThatIllegalArgumentException().isThrownBy(() -> Window.allocate(world, -1, 1));
                assertFails(Reason.MISMATCH, () -> Window.dynamic(world));
            } else {
                assertFails(Reason.PEER_FAILED, () -> Window.create(world, ints(0)));
                assertFails(Reason.PEER_FAILED, () -> Window.create(world, ints(0)));
                assertFails(Reason.PEER_FAILED, () -> Window.allocate(world, 4, 1))
                        .hasMessageContaining("a window of -1 bytes");
                assertFails(Reason.MISMATCH, () -> Window.create(world, ints(0)))
                        .hasMessageContaining("only ranks [0]");
            }
            Window.create(world, ints(0)).free();
        });
    }
}
