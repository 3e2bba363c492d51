package io.troupe.rma;

import static io.troupe.datatypes.Datatype.INT;
import static io.troupe.rma.Fixtures.CLUSTER;
import static io.troupe.rma.Fixtures.assertFails;
import static io.troupe.rma.Fixtures.handOver;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.LocalCluster;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.rma.internal.mapping.MemoryGuard;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows whose memory the ranks of a host map, and apply their operations to themselves. */
class AllocatedWindowTest {
    private static MemoryGuard guardOf(Window window, int target) {
        return window.handle.files.get(target).guard();
    }

    /** A random operation on ints, which returns what it will have fetched. */
    private static int[] issueAny(Window window, int target, int cells, Random random) {
        int count = random.nextInt(4) == 0 ? random.nextInt(cells / 3) : random.nextInt(4);
        int stride = random.nextInt(1, 4);
        Target items =
                Target.at(target, random.nextInt(cells - stride * count), count, Datatype.resized(INT, 0, 4L * stride));
        int[] values = random.ints(count, 0, 3).toArray();
        Op op = List.of(Op.SUM, Op.MAX, Op.REPLACE, Op.NO_OP).get(random.nextInt(4));
        switch (random.nextInt(5)) {
            case 0 -> window.put(Data.of(values), items);
            case 1 -> window.get(Data.of(values), items);
            case 2 -> window.accumulate(Data.of(values), items, op);
            case 3 -> window.getAccumulate(Data.of(values), Data.of(values), items, op);
            default -> {
                int[] expected = {random.nextInt(2)};
                window.compareAndSwap(
                        Target.at(target, random.nextInt(cells)), Data.of(expected), ints(7), Data.of(expected));
                return expected;
            }
        }
        return values;
    }

    @Test
    void operationsDoWhatTheyDoByMessagesEvenWhenSomeFindTheGuardTaken() {
        int cells = 150_000;
        CLUSTER.run(2, world -> {
            int target = 1 - world.rank();
            int[] plain = new int[cells];
            try (Window mapped = Window.allocate(world, 4L * cells, 4);
                    Window sent = Window.create(world, Data.of(plain))) {
                mapped.lockAll();
                sent.lockAll();
                for (int round = 0; round < 20; round++) {
                    List<int[]> fetched = new ArrayList<>();
                    List<int[]> expected = new ArrayList<>();
                    for (int seed = 10 * round; seed < 10 * round + 10; seed++) {
                        boolean taken =
                                seed % 10 == round && guardOf(mapped, target).tryEnter();
                        fetched.add(issueAny(mapped, target, cells, new Random(seed)));
                        if (taken) {
                            guardOf(mapped, target).leave();
                        }
                        expected.add(issueAny(sent, target, cells, new Random(seed)));
                    }
                    mapped.flush(target);
                    sent.flush(target);
                    assertThat(Arrays.deepEquals(fetched.toArray(), expected.toArray()))
                            .as("round %d", round)
                            .isTrue();
                }
                world.barrier();
                assertThat(Arrays.mismatch(
                                mapped.memory().pack(), Data.of(plain).pack()))
                        .isEqualTo(-1);
            }
        });
    }

    @Test
    void theTargetsActorsNeedNotRun() {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> added = new CompletableFuture<>();
        CLUSTER.run(2, world -> {
            try (Window window = Window.allocate(world, 8, 8)) {
                window.fence();
                world.barrier();
                if (world.rank() == 1) {
                    Fixtures.inspect(window, channel -> stuck.complete(null) && added.join() == null);
                    assertThat(window.buffer().getLong(0)).isEqualTo(12);
                } else {
                    stuck.join();
                    window.fetchAndAdd(1, 0, 5);
                    assertThat(window.fetchAndAdd(1, 0, 7)).isEqualTo(5);
                    added.complete(null);
                }
                window.fence();
            }
        });
    }

    @Test
    void ticketsAreUniqueAmongRanksThatMapAndOneThatSends() {
        int each = 2000;
        CLUSTER.run(4, world -> {
            try (Window window = Window.allocate(world, world.rank() == 0 ? 8 : 0, 8)) {
                long[] tickets = new long[each];
                window.lockAll();
                for (int i = 0; i < each; i++) {
                    window.fetchAndOp(Data.of(new long[] {1}), Data.of(tickets, i, 1), Target.at(0, 0), Op.SUM);
                    if (i % 50 == 0) {
                        window.flush(0);
                    }
                    if (world.rank() == 3 && i % 50 == 0) {
                        // It cannot get the guard from itself, so it sends this and all that follow until the next
                        // flush.
                        boolean taken = guardOf(window, 0).tryEnter();
                        window.accumulate(Data.of(new long[1]), Target.at(0, 0), Op.SUM);
                        if (taken) {
                            guardOf(window, 0).leave();
                        }
                    }
                }
                window.unlockAll();
                assertThat(tickets).isSorted();
                assertThat(Stream.of(world.allgatherv(tickets))
                                .flatMapToLong(LongStream::of)
                                .sorted()
                                .toArray())
                        .isEqualTo(LongStream.range(0, 4L * each).toArray());
            }
        });
    }

    @Test
    void anOperationWaitsForItsTargetsPost() {
        CLUSTER.run(2, world -> {
            try (Window window = Window.allocate(world, 4, 4)) {
                if (world.rank() == 0) {
                    window.start(only(world, 1));
                    window.put(ints(9), Target.at(1, 0));
                    handOver(world, 0, 1);
                    window.complete();
                } else {
                    handOver(world, 0, 1);
                    assertThat(window.buffer().getInt(0)).isZero();
                    window.post(only(world, 0));
                    window.awaitOrigins();
                    assertThat(window.buffer().getInt(0)).isEqualTo(9);
                }
            }
        });
    }

    @Test
    void aRankThatDiesWithTheGuardBlocksNobodyAndStaysOut() {
        try (LocalCluster cluster = LocalCluster.start(3)) {
            CountDownLatch held = new CountDownLatch(1);
            CountDownLatch asked = new CountDownLatch(1);
            CountDownLatch added = new CountDownLatch(1);
            cluster.run(3, world -> {
                Window window = Window.allocate(world, 8, 8);
                window.lock(1, LockType.SHARED);
                world.barrier();
                if (world.rank() == 2) {
                    await().until(guardOf(window, 1)::tryEnter);
                    held.countDown();
                    asked.await();
                    Request pending = world.async().receive(Data.EMPTY, 0, 0);
                    cluster.system(2).terminate();
                    assertFails(Reason.CLOSED, pending::await);
                    added.await();
                    assertThat(guardOf(window, 1).tryEnter()).isFalse();
                } else if (world.rank() == 0) {
                    held.await();
                    Request adding = window.async().accumulate(Data.of(new long[] {5}), Target.at(1, 0), Op.SUM);
                    assertThat(adding.test()).isFalse();
                    asked.countDown();
                    adding.await();
                    assertThat(window.fetchAndAdd(1, 0, 1)).isEqualTo(5);
                    added.countDown();
                } else {
                    added.await();
                    assertThat(window.fetchAndAdd(1, 0, 0)).isEqualTo(6);
                }
            });
        }
    }

    @Test
    void aKilledRanksFileIsRemovedByTheNextCallOrOneThatFailsAndALiveRanksIsKept(@TempDir Path directory) {
        Config config = ConfigFactory.parseMap(Map.of("troupe.shm.directory", directory.toString()));
        Path abandoned = directory.resolve("troupe-window-of-a-killed-rank");
        try (LocalCluster cluster = LocalCluster.start(2, config)) {
            CountDownLatch made = new CountDownLatch(1);
            CountDownLatch waiting = new CountDownLatch(1);
            cluster.run(2, world -> {
                if (world.rank() == 0) {
                    Files.write(abandoned, new byte[8]);
                } else {
                    made.await();
                }
                var making = Window.allocateAsync(world, 8, 8).toCompletableFuture();
                made.countDown();
                try (Window window = making.get()) {
                    assertThat(window.handle.files).hasSize(2);
                    assertThat(abandoned).doesNotExist();
                    window.fence();
                }
                if (world.rank() == 0) {
                    var failing = Window.allocateAsync(world, 8, 8);
                    Files.write(abandoned, new byte[8]);
                    waiting.countDown();
                    assertThat(failing).failsWithin(Duration.ofSeconds(30));
                    await().untilAsserted(() -> assertThat(abandoned).doesNotExist());
                } else {
                    waiting.await();
                    world.refuse("it has no use for one");
                }
            });
        }
    }

    @Test
    void noFileOutlastsTheCallAndWithoutADirectoryTheMemoryIsPrivate(@TempDir Path parent) throws IOException {
        Path directory = Files.createDirectory(parent.resolve("shm"));
        Config config = ConfigFactory.parseMap(Map.of("troupe.shm.directory", directory.toString()));
        try (LocalCluster cluster = LocalCluster.start(2, config)) {
            cluster.run(2, world -> {
                try (Window window = Window.allocate(world, 8, 8)) {
                    window.fence();
                    assertThat(window.handle.files).hasSize(2);
                    assertThat(directory).isDirectoryNotContaining("glob:**/troupe-window-*");
                }
                world.barrier();
                if (world.rank() == 0) {
                    world.refuse("it has no use for one");
                    handOver(world, 1, 0);
                    await().untilAsserted(() -> assertThat(directory).isEmptyDirectory());
                    Files.delete(directory);
                } else {
                    assertFails(Reason.PEER_FAILED, () -> Window.allocate(world, 8, 8));
                    handOver(world, 1, 0);
                }
                world.barrier();
                try (Window window = Window.allocate(world, 8, 8)) {
                    assertThat(window.handle.files).isEmpty();
                    window.fence();
                    window.fetchAndAdd(1 - world.rank(), 0, 3);
                    window.fence();
                    assertThat(window.buffer().getLong(0)).isEqualTo(3);
                }
            });
        }
    }
}
