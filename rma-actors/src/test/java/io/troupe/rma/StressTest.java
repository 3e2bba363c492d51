package io.troupe.rma;

import static io.troupe.rma.Fixtures.CLUSTER;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.onWindow;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.LocalCluster;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StressTest {
    private static final int THREADS = 3;
    private static final int ROUNDS = 60;
    private static final int CELLS = 20_000;

    @Test
    void accumulatesAndFetchesLoseNoUpdate() {
        onWindow(4, new int[8], (world, window, cells) -> {
            window.lockAll();
            for (int round = 0; round < 100; round++) {
                window.accumulate(ints(1, 1, 1, 1, 1, 1, 1, 1), Target.at(0, 0), Op.SUM);
                window.fetchAndOp(ints(1), ints(0), Target.at(0, 0), Op.SUM);
            }
            window.unlockAll();
            window.free();
            assertThat(cells)
                    .isEqualTo(world.rank() == 0 ? new int[] {800, 400, 400, 400, 400, 400, 400, 400} : new int[8]);
        });
    }

    @Test
    void anOriginThatNeverFlushesIsHeldBackAndLosesNothing() {
        onWindow(2, new int[1000], (world, window, cells) -> {
            int[] ones = IntStream.range(0, 1000).map(i -> 1).toArray();
            window.fence();
            for (int round = 0; round < 10_000; round++) {
                window.accumulate(Data.of(ones), Target.at(1 - world.rank(), 0), Op.SUM);
            }
            window.fence();
            assertThat(cells).containsOnly(10_000);
        });
    }

    @Test
    void ranksAndThreadsLoseNoUpdate() {
        CLUSTER.run(4, StressTest::hammer);
    }

    /** With so little credit and so small a chunk, most batches wait for a grant and later ones are whole first. */
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "artery"})
    void norDoTheyOverANarrowLink(String link) {
        String settings =
                "troupe { link = " + link + ", eager-limit = 1KiB, eager-credit = 4KiB, tcp.chunk-size = 32KiB }";
        try (LocalCluster cluster = LocalCluster.start(2, ConfigFactory.parseString(settings))) {
            cluster.run(2, StressTest::hammer);
        }
    }

    /** Cell 0 deals out tickets, cell 1 is counted up by swaps, and large accumulates cover the rest. */
    private static void hammer(Communicator world) throws Exception {
        long[] cells = new long[CELLS];
        int each = world.size() * THREADS * ROUNDS;
        long[] timesDealt = new long[each];
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (Window window = Window.create(world, Data.of(cells))) {
            window.lockAll();
            Callable<long[]> work = () -> work(window, world.size());
            for (Future<long[]> tickets :
                    threads.invokeAll(Stream.generate(() -> work).limit(THREADS).toList())) {
                Arrays.stream(tickets.get()).forEach(ticket -> timesDealt[(int) ticket]++);
            }
            window.unlockAll();
            window.free();
        } finally {
            threads.shutdown();
        }
        world.allreduce(timesDealt, Op.SUM);
        assertThat(timesDealt).containsOnly(1);
        assertThat(Arrays.copyOf(cells, 2)).containsOnly(world.rank() == 0 ? each : 0);
        assertThat(Arrays.copyOfRange(cells, 2, CELLS - 1)).containsOnly(THREADS * ROUNDS);
        assertThat(cells[CELLS - 1]).isEqualTo(2 * THREADS * ROUNDS);
    }

    private static long[] work(Window window, int ranks) {
        long[] ones = LongStream.range(2, CELLS).map(i -> 1).toArray();
        long[] tickets = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            int target = round % ranks;
            window.accumulate(Data.of(ones), Target.at(target, 2), Op.SUM);
            window.accumulate(Data.of(ones, 0, 1), Target.at(target, CELLS - 1), Op.SUM);
            tickets[round] = window.fetchAndAdd(0, 0, 1);
            long guess = -1;
            for (long seen = 0; seen != guess; ) {
                guess = seen;
                seen = window.compareAndSwap(0, 1, guess, guess + 1);
            }
            if (round % 7 == 0) {
                window.flush(target);
            }
        }
        return tickets;
    }
}
