package io.troupe.runtime.internal.cluster.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import akka.actor.ActorNotFound;
import akka.actor.ActorRef;
import akka.actor.ActorSelection;
import akka.actor.Address;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.remote.artery.tcp.SSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.cluster.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.Option;

/** Launched ranks on loopback, with the settings that {@code troupe node} gives them. */
@Tag("slow")
class BootstrapTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int TLS_ALERT = 21;

    private final String secret = UUID.randomUUID().toString();
    private final List<ActorSystem<?>> systems = new CopyOnWriteArrayList<>();
    private final Map<Address, Node> worlds = new ConcurrentHashMap<>();
    private final CompletableFuture<String> seed = new CompletableFuture<>();

    @AfterEach
    void stopSystems() {
        NodeSystems.terminate(systems);
    }

    @Test
    void aNodeWithoutTheSecretCannotJoinDownOrMessageAJob() throws Exception {
        joinBoth(newProcess(), "");
        ActorSystem<?> zero = systems.get(0);
        List<String> heard = new CopyOnWriteArrayList<>();
        zero.systemActorOf(
                Behaviors.<String>receiveMessage(message -> {
                    heard.add(message);
                    return Behaviors.same();
                }),
                "ear",
                Props.empty());
        List<ActorSystem<?>> strangers = List.of(
                outsider("tcp"),
                outsider("tls-tcp"),
                outsider("tls-tcp", new NodeKey(new JobSecret(UUID.randomUUID().toString()))));

        List<CompletableFuture<ActorRef>> lookUps = strangers.stream()
                .map(stranger -> {
                    Cluster.get(stranger).join(zero.address());
                    earOf(zero, stranger).tell("from a stranger", ActorRef.noSender());
                    return earOf(zero, stranger)
                            .resolveOne(Duration.ofSeconds(3))
                            .toCompletableFuture();
                })
                .toList();
        // The same steps with the secret show that nothing else is in the strangers' way.
        earOf(zero, outsider("tls-tcp", new NodeKey(new JobSecret(secret)))).tell("from a friend", ActorRef.noSender());
        await().atMost(PATIENCE).until(() -> !heard.isEmpty());
        for (CompletableFuture<ActorRef> lookUp : lookUps) {
            assertThatThrownBy(lookUp::join).hasCauseInstanceOf(ActorNotFound.class);
        }
        strangers.forEach(stranger -> Cluster.get(stranger).down(zero.address()));

        assertThat(heard).containsExactly("from a friend");
        assertThat(strangers)
                .allMatch(stranger -> Cluster.get(stranger).state().members().isEmpty());
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Cluster.get(zero).state().getMembers())
                        .extracting(Member::status)
                        .containsExactly(MemberStatus.up(), MemberStatus.up()));
    }

    @Test
    void linksArePlainUnlessEncryptionIsAskedFor() throws IOException {
        assertThat(answerToGarbage("")).isEqualTo(-1);
        assertThat(answerToGarbage("troupe.encrypt-links = on")).isEqualTo(TLS_ALERT);
    }

    @Test
    void aJoinThatTimedOutIsTriedAgainOnTheSameNode() {
        Bootstrap zero = newProcess();
        String impatient = "troupe.join-timeout = 500ms";
        assertThatThrownBy(() -> join(zero, 2, 0, impatient)).hasMessageContaining("missing");

        CompletableFuture<LaunchedRank> one = joinInBackground(1, "");
        await().atMost(PATIENCE)
                .ignoreException(TroupeException.class)
                .until(() -> join(zero, 2, 0, impatient) != null);

        assertThat(one.join().nodes()).containsExactlyElementsOf(addresses());
        assertThatIllegalStateException().isThrownBy(() -> join(zero, 2, 0, impatient));
    }

    @Test
    void aTryWithOtherSettingsHasANewNode() {
        Bootstrap zero = newProcess();
        assertThatThrownBy(() -> join(zero, 2, 0, "troupe.join-timeout = 1ms")).hasMessageContaining("missing");
        assertThatThrownBy(() -> join(zero, 1, 0, "akka.remote.artery.transport = aeron-udp"))
                .hasMessageContaining("must be tcp or tls-tcp");

        assertThat(systems.get(0).getWhenTerminated().toCompletableFuture()).isDone();
        assertThat(join(zero, 1, 0, "").nodes()).containsExactly(systems.get(1).address());
    }

    private int answerToGarbage(String settings) throws IOException {
        var world = join(newProcess(), 1, 0, settings).world().rank();
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(),
                world.roster().members().get(0).endpoint().port())) {
            socket.getOutputStream().write(new byte[40]);
            return socket.getInputStream().read();
        }
    }

    private Bootstrap newProcess() {
        return new Bootstrap(system -> worlds.computeIfAbsent(system.address(), any -> Node.start(system)));
    }

    private void joinBoth(Bootstrap zero, String settings) {
        var one = seed.thenCompose(known -> joinInBackground(1, settings));
        join(zero, 2, 0, settings);
        one.join();
    }

    private CompletableFuture<LaunchedRank> joinInBackground(int rank, String settings) {
        return CompletableFuture.supplyAsync(
                () -> join(newProcess(), 2, rank, settings), task -> new Thread(task).start());
    }

    private LaunchedRank join(Bootstrap process, int size, int rank, String settings) {
        Config config = ConfigFactory.parseString(settings)
                .withFallback(ConfigFactory.parseMap(Map.of("troupe.node.size", size, "troupe.node.rank", rank)))
                .withFallback(NodeSystems.loadConfig());
        NodeSettings node =
                NodeSettings.from(config, Map.of("TROUPE_SECRET", secret)).orElseThrow();
        return process.join(node, config, system -> {
            systems.add(system);
            seed.complete(
                    NodeSystems.LOOPBACK + ":" + system.address().getPort().orElseThrow());
            return Optional.of(seed.join());
        });
    }

    private List<Address> addresses() {
        return systems.stream().map(ActorSystem::address).toList();
    }

    private static ActorSelection earOf(ActorSystem<?> owner, ActorSystem<?> from) {
        return from.classicSystem().actorSelection(owner.address() + "/system/ear");
    }

    /** A node that knows the job's system name and accepts its certificates, so that only the job can refuse. */
    private ActorSystem<?> outsider(String transport, KeyManager... keys) throws GeneralSecurityException {
        JobSecret job = new JobSecret(secret);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                keys, new TrustManager[] {new JobTrust(certificate -> NodeCertificate.verify(certificate, job))}, null);
        Config config = ConfigFactory.parseString("akka.remote.artery.transport = " + transport)
                .withFallback(NodeSystems.clusterNode(NodeSystems.LOOPBACK, NodeSystems.LOOPBACK, 0))
                .withFallback(NodeSystems.loadConfig());
        ActorSystem<?> system = NodeSystems.start(
                job.systemName(),
                config,
                ActorSystemSetup.create(SSLEngineProviderSetup.create(any -> new Undemanding(context))));
        systems.add(system);
        return system;
    }

    private record Undemanding(SSLContext context) implements SSLEngineProvider {
        @Override
        public SSLEngine createServerSSLEngine(String host, int port) {
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(false);
            return engine;
        }

        @Override
        public SSLEngine createClientSSLEngine(String host, int port) {
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(true);
            return engine;
        }

        @Override
        public Option<Throwable> verifyClientSession(String host, SSLSession session) {
            return Option.empty();
        }

        @Override
        public Option<Throwable> verifyServerSession(String host, SSLSession session) {
            return Option.empty();
        }
    }
}
