package io.troupe.collectives;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ActorRef;
import akka.actor.ActorSelection;
import akka.actor.Dropped;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;
import com.typesafe.config.ConfigFactory;
import io.troupe.datatypes.Op;
import io.troupe.runtime.internal.connect.Connector;
import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.LinkListener;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real jobs on two cluster nodes whose links have a hard time. */
@Tag("slow")
class JobsOverLinksTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @Test
    void theArteryLinkSurvivesATinyOutboundQueueThatTheHostOverflows() {
        try (LocalCluster cluster = cluster("""
            troupe.link = artery
            akka.log-dead-letters = off
            akka.remote.artery.advanced { outbound-message-queue-size = 16, maximum-frame-size = 32KiB }
            """)) {
            List<AtomicInteger> drops = List.of(droppedPackets(cluster.system(0)), droppedPackets(cluster.system(1)));
            cluster.run(2, world -> {
                ActorSelection nobody = Adapter.toClassic(cluster.system(world.rank()))
                        .actorSelection(cluster.system(1 - world.rank()).address() + "/user/nobody");
                int[] dropped = {0};
                while (dropped[0] < 10) {
                    IntStream.range(0, 100).forEach(i -> nobody.tell("the host's own traffic", ActorRef.noSender()));
                    sum(world, 50_000);
                    dropped[0] = drops.get(world.rank()).get();
                    world.allreduce(dropped, Op.SUM);
                }
                assertThat(linkOf(world)).isEqualTo(LinkKind.ARTERY);
            });
        }
    }

    @Test
    void theTcpLinkUsesArterysKeys(@TempDir Path directory) throws Exception {
        try (LocalCluster cluster = cluster(arteryTls(directory) + "troupe { link = tcp, handshake-timeout = 1m }")) {
            cluster.run(2, world -> {
                sum(world, 1);
                sum(world, 300_000);
                assertThat(linkOf(world)).isEqualTo(LinkKind.TCP);
                try (Socket plain = connectToOwnNode(world)) {
                    plain.getOutputStream().write(garbage());
                    assertThat(plain.getInputStream().read())
                            .as("the type of a TLS alert")
                            .isEqualTo(21);
                }
            });
        }
    }

    @Test
    void strangersAtTheLinksPortDisturbNoJob() {
        try (LocalCluster cluster = cluster("troupe { link = tcp, handshake-timeout = 500ms }")) {
            cluster.run(2, world -> {
                CompletableFuture<Void> visits =
                        runAsync(() -> visitAsStrangers(world), task -> new Thread(task).start());
                int[] visiting = {1};
                while (visiting[0] > 0) {
                    sum(world, 1000);
                    visiting[0] = visits.isDone() ? 0 : 1;
                    world.allreduce(visiting, Op.SUM);
                }
                visits.join();
            });
        }
    }

    @Test
    void whereOnlyAkkasPortIsOpenAutoUsesArtery() throws IOException {
        try (ProxiedPair pair = new ProxiedPair(node -> "troupe.link = auto")) {
            pair.proxies.forEach(FaultyProxy::close);

            pair.run(world -> {
                sum(world, 100_000);
                assertThat(linkOf(world)).isEqualTo(LinkKind.ARTERY);
            });
        }
    }

    private static void visitAsStrangers(Communicator world) {
        try (Socket silent = connectToOwnNode(world);
                Socket babbling = connectToOwnNode(world)) {
            babbling.getOutputStream().write(garbage());
            assertThat(babbling.getInputStream().read()).isEqualTo(-1);
            assertThat(claimPeersRankWithWrongSecret(world)).contains("another secret");
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static String claimPeersRankWithWrongSecret(Communicator world) {
        Roster real = world.handle.rank().roster();
        CompletableFuture<String> outcome = new CompletableFuture<>();
        Connector impostor = Connector.start(world.handle.rank().environment().system(), new MemoryBudget(0));
        try {
            Roster forged = new Roster(real.id(), real.name(), "a guess", real.system(), real.members());
            impostor.open(forged, 1 - world.rank(), null, new LinkListener() {
                        @Override
                        public void linked(int peer, Link link) {
                            outcome.complete("linked");
                        }

                        @Override
                        public void interrupted(int peer, boolean ended) {}

                        @Override
                        public void resumed(int peer, Connection connection) {}

                        @Override
                        public void failed(int peer, LinkFailure failure) {
                            outcome.complete(failure.reason());
                        }

                        @Override
                        public void failedLocally(Throwable cause) {
                            outcome.completeExceptionally(cause);
                        }

                        @Override
                        public void wake() {}
                    })
                    .connect(world.rank());
            return outcome.join();
        } finally {
            impostor.close();
        }
    }

    /** Exactly as long as a greeting, so that the node reads it all and closes without a reset. */
    private static byte[] garbage() {
        return "GET / HTTP/1.1 and so on and so forth...".getBytes(US_ASCII);
    }

    private static void sum(Communicator world, int count) {
        int[] values =
                IntStream.range(0, count).map(i -> i * (world.rank() + 1)).toArray();
        world.allreduce(values, Op.SUM);
        assertThat(Arrays.mismatch(
                        values, IntStream.range(0, count).map(i -> 3 * i).toArray()))
                .isEqualTo(-1);
    }

    static LinkKind linkOf(Communicator world) {
        return world.handle.channel().peers().get(1 - world.rank()).linkKind();
    }

    private static Socket connectToOwnNode(Communicator world) throws IOException {
        return new Socket(
                LOOPBACK,
                world.handle
                        .rank()
                        .roster()
                        .members()
                        .get(world.rank())
                        .endpoint()
                        .port());
    }

    private static LocalCluster cluster(String config) {
        return LocalCluster.start(2, ConfigFactory.parseString(config));
    }

    private static AtomicInteger droppedPackets(ActorSystem<?> system) {
        AtomicInteger count = new AtomicInteger();
        var counter = system.systemActorOf(
                Behaviors.<Dropped>receiveMessage(drop -> {
                    count.addAndGet(drop.message() instanceof ControlMessage.Packet ? 1 : 0);
                    return Behaviors.same();
                }),
                "drops",
                Props.empty());
        Adapter.toClassic(system).getEventStream().subscribe(Adapter.toClassic(counter), Dropped.class);
        return count;
    }

    /** The settings of TLS with a key that is made in the directory. */
    static String arteryTls(Path directory) throws IOException, InterruptedException {
        Path store = directory.resolve("node.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-keystore", store.toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=node -storepass changeme".split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return """
                akka.remote.artery.transport = tls-tcp
                akka.remote.artery.ssl.config-ssl-engine { key-store = "%1$s", trust-store = "%1$s" }
                """.formatted(store);
    }
}
