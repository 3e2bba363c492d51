package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.internal.access.Communicators;
import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.cluster.launch.NodeSystems;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectTest {
    private static final Config LOOPBACK = ConfigFactory.parseString("troupe.node.advertised-host = 127.0.0.1");
    private static final String SECRET = "0123456789abcdef0123456789abcdef";

    /** An exchange among the threads of this JVM. */
    private static final class Table implements Troupe.Exchange {
        final List<String> rows = new CopyOnWriteArrayList<>();
        final CountDownLatch missing;

        Table(int ranks) {
            missing = new CountDownLatch(ranks);
        }

        @Override
        public List<String> allgather(String mine) throws InterruptedException {
            rows.add(mine);
            missing.countDown();
            missing.await();
            return rows;
        }
    }

    @Test
    void threadsFormWorldAfterWorldOnTheSameNodes() {
        Set<String> nodes = ConcurrentHashMap.newKeySet();
        for (int size : new int[] {3, 2, 1, 3, 3}) {
            Table table = new Table(size);
            onRanks(size, rank -> {
                try (Communicator world = Troupe.connect(rank, size, table, LOOPBACK)) {
                    assertThat(world.rank()).isEqualTo(rank);
                    assertThat(sumOfRanks(world)).isEqualTo(size * (size - 1) / 2);
                    nodes.add(systemOf(world).address().toString());
                }
            });
        }
        assertThat(nodes).hasSize(3);
    }

    @Test
    void survivorsShrinkAndTheirNodesServeOnWithANewPeer() {
        Table first = new Table(2);
        CyclicBarrier together = new CyclicBarrier(2);
        onRanks(2, rank -> {
            try (Communicator world =
                    Troupe.connect(rank, 2, first, rank == 0 ? with("troupe.stall-warning = 31s") : LOOPBACK)) {
                world.barrier();
                together.await();
                if (rank == 0) {
                    NodeSystems.beginTermination(systemOf(world));
                    systemOf(world).getWhenTerminated().toCompletableFuture().join();
                    return;
                }
                assertThatThrownBy(world::barrier).isInstanceOf(TroupeException.class);
                try (Communicator survivors = world.shrink()) {
                    assertThat(survivors.size()).isOne();
                }
            }
        });
        Table second = new Table(2);
        onRanks(2, rank -> {
            try (Communicator world = Troupe.connect(rank, 2, second, LOOPBACK)) {
                assertThat(sumOfRanks(world)).isOne();
            }
        });
    }

    @Test
    void anIdleNodeHasOnlyDaemonThreadsAndThenEnds() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        ActorSystem<?> system;
        try (Communicator world = Troupe.connect(0, 1, List::of, with("troupe.node.idle-timeout = 1ms"))) {
            system = systemOf(world);
            assertThat(Thread.getAllStackTraces().keySet())
                    .allMatch(thread -> thread.isDaemon() || before.contains(thread));
        }
        await().until(system.getWhenTerminated().toCompletableFuture()::isDone);
    }

    @Test
    void aFailedExchangeIsReportedAndHarmsNoLaterCall() {
        IOException down = new IOException("the database is down");
        assertThatThrownBy(() -> Troupe.connect(
                        0,
                        2,
                        mine -> {
                            throw down;
                        },
                        LOOPBACK))
                .isInstanceOf(TroupeException.class)
                .hasMessageContaining("the exchange threw")
                .hasCause(down);
        assertThatThrownBy(() -> Troupe.connect(0, 2, mine -> List.of(mine, "junk"), LOOPBACK))
                .isInstanceOf(TroupeException.class)
                .hasMessageContaining("\"junk\"");
        assertThatThrownBy(() -> Troupe.connect(2, 2, List::of, LOOPBACK)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Troupe.connect(0, 1, List::of, with("troupe.lnk = tcp")))
                .isInstanceOf(ConfigException.class);
        try (Communicator world = Troupe.connect(0, 1, List::of, LOOPBACK)) {
            assertThat(world.size()).isOne();
        }
    }

    @Test
    void aNodeWhoseCertificateWasNotIntroducedIsKeptOut() {
        Table table = new Table(2);
        Config brief = with("troupe.join-timeout = 1500ms");
        onRanks(2, rank -> {
            Troupe.Exchange altered = mine -> table.allgather(mine).stream()
                    .map(row ->
                            rank == 0 && !row.equals(mine) ? row.replaceFirst("\\p{XDigit}{64}", "0".repeat(64)) : row)
                    .toList();
            assertThatThrownBy(() -> Troupe.connect(rank, 2, altered, brief))
                    .hasMessageContaining("1 of 2 members came");
        });
    }

    @Test
    void ranksThatKnowTheSeedMeetThereAgainAndAgain() throws IOException {
        int port = freePort();
        onRanks(3, rank -> {
            for (int time = 0; time < 3; time++) {
                try (Communicator world = Troupe.connect(seeded(rank, 3, port, SECRET))) {
                    assertThat(sumOfRanks(world)).isEqualTo(3);
                    assertThat(systemOf(world).settings().config().getString("troupe.node.secret"))
                            .isEmpty();
                }
            }
        });
    }

    @Test
    void theSeedTurnsAwayAnotherSecretOrSizeAndWaitsOn() throws IOException {
        int port = freePort();
        onRanks(2, rank -> {
            if (rank == 1) {
                assertThatThrownBy(() -> Troupe.connect(seeded(1, 2, port, "f".repeat(32))))
                        .hasMessageContaining("has another secret");
                assertThatThrownBy(() -> Troupe.connect(seeded(1, 3, port, SECRET)))
                        .hasMessageContaining("3 here, 2 on rank 0");
            }
            try (Communicator world = Troupe.connect(seeded(rank, 2, port, SECRET))) {
                assertThat(sumOfRanks(world)).isOne();
            }
        });
    }

    /** The two examples in the manual, as they stand there. */
    @Test
    void theManualsExamplesAddUpCounts() throws IOException {
        System.setProperty("troupe.node.advertised-host", "127.0.0.1");
        ConfigFactory.invalidateCaches();
        try {
            Table table = new Table(2);
            String seed = "127.0.0.1:" + freePort();
            int size = 2;
            onRanks(size, rank -> {
                long[] counts = {rank + 1};
                try (Communicator world = Troupe.connect(rank, size, mine -> table.allgather(mine))) {
                    world.allreduce(counts, Op.SUM);
                }
                assertThat(counts).containsExactly(3);
                Config config =
                        ConfigFactory.parseMap(Map.of("rank", rank, "size", size, "seed", seed, "secret", SECRET));
                try (Communicator world = Troupe.connect(config.atPath("troupe.node"))) {
                    world.allreduce(counts, Op.SUM);
                }
                assertThat(counts).containsExactly(6);
            });
        } finally {
            System.clearProperty("troupe.node.advertised-host");
            ConfigFactory.invalidateCaches();
        }
    }

    private static Config seeded(int rank, int size, int port, String secret) {
        return ConfigFactory.parseMap(Map.of("rank", rank, "size", size, "seed", "127.0.0.1:" + port, "secret", secret))
                .atPath("troupe.node");
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Config with(String setting) {
        return ConfigFactory.parseString(setting).withFallback(LOOPBACK);
    }

    private static int sumOfRanks(Communicator world) {
        int[] sum = {world.rank()};
        world.allreduce(sum, Op.SUM);
        return sum[0];
    }

    private static ActorSystem<?> systemOf(Communicator world) {
        return Communicators.handleOf(world).rank().environment().system();
    }

    private interface Rank {
        void run(int rank) throws Exception;
    }

    private static void onRanks(int size, Rank body) {
        List<CompletableFuture<Void>> ranks = IntStream.range(0, size)
                .mapToObj(rank -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                body.run(rank);
                            } catch (Exception e) {
                                throw new CompletionException(e);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        ranks.forEach(CompletableFuture::join);
    }
}
