package io.troupe.runtime.internal.cluster.launch;

import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.remote.RemoteTransportException;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.cluster.Node;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.join.Terms;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.request.Stages;
import io.troupe.runtime.internal.settings.Keys;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** A node of {@code Troupe.connect}. It is in no cluster, and admits the nodes that exchanges have introduced to it. */
final class StandaloneNode {
    private static final String TUNING = "io/troupe/runtime/standalone.conf";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final PinnedCertificates peers = new PinnedCertificates();
    private final ActorSystem<?> system;
    private final Node node;
    private final String fingerprint;

    /**
     * Starts it, with the class loader of this thread.
     *
     * @param root the {@code troupe} section, and nothing else
     */
    StandaloneNode(Config root) {
        // Nobody checks the certificate's signature, only its fingerprint.
        JobTls tls = new JobTls(new JobSecret(UUID.randomUUID().toString()), peers);
        this.system = start(root, tls);
        try {
            this.fingerprint = PinnedCertificates.fingerprintOf(tls.certificate());
            this.node = Node.startStandalone(system);
        } catch (RuntimeException | Error failure) {
            stop();
            throw failure;
        }
    }

    /** What the host has set under {@code akka} is meant for an ActorSystem of its own, and is not read. */
    private static ActorSystem<?> start(Config root, JobTls tls) {
        Optional<String> bound = NodeSettings.text(root, NodeSettings.BIND_HOST);
        String host = NodeSettings.text(root, NodeSettings.ADVERTISED_HOST)
                .or(() -> bound.filter(any -> !NodeSettings.WILDCARDS.contains(any)))
                .orElseGet(HostAddress::ofMachine);
        if (NodeSettings.WILDCARDS.contains(host)
                || host.length() > Seed.LONGEST_HOST
                || host.contains("_")
                || Seed.parse(host + ":1").isEmpty()) {
            throw new Keys(root)
                    .bad(NodeSettings.ADVERTISED_HOST, "a host that other nodes can dial, with no underscore");
        }
        int port = new Keys(root).number(NodeSettings.PORT, 0, Seed.MAX_PORT);
        Config config = tuning().withFallback(NodeSystems.clusterNode(bound.orElse(host), host, port))
                .withFallback(root)
                .withFallback(ConfigFactory.defaultOverrides().withOnlyPath("akka.loglevel"))
                .withFallback(ConfigFactory.parseResources(NodeSystems.class, "/" + NodeSystems.TUNING))
                .withFallback(ConfigFactory.defaultReferenceUnresolved())
                .resolve();
        try {
            return NodeSystems.startWithTls("troupe", tls, config, ActorSystemSetup.empty());
        } catch (RemoteTransportException unbound) {
            throw new TroupeException(
                    Reason.IO,
                    -1,
                    "cannot listen on " + bound.orElse(host) + ":" + port
                            + " (troupe.node.bind-host, troupe.node.port): " + unbound.getMessage(),
                    unbound);
        }
    }

    /** Akka's settings for a node that is in no cluster. */
    static Config tuning() {
        return ConfigFactory.parseResources(NodeSystems.class, "/" + TUNING);
    }

    ActorSystem<?> system() {
        return system;
    }

    /** One call at a time, as a node has one rank in a world. Rank 0 is the registrar. */
    JoinedWorld connect(JoinRequest wish, NodePool.Allgather exchange) {
        Introduction mine =
                new Introduction(wish.rank().orElseThrow(), wish.size(), node.id(), fingerprint, RANDOM.nextLong());
        List<Introduction> all = peers.trust(() -> introduce(mine, wish, exchange));
        requireReachable(all, wish);
        // Ranks that were given different strings apply for different worlds.
        long calls = all.stream().mapToLong(Introduction::call).reduce(0, (one, other) -> one ^ other);
        String name = wish.name() + "-" + HexFormat.of().toHexDigits((int) calls);
        JoinRequest request = new JoinRequest(
                name,
                wish.size(),
                wish.rank(),
                /* waitsForName= */ false,
                Duration.ZERO,
                Optional.of(all.get(0).node()));
        return Stages.await(node.join(request), "joining \"" + name + "\"");
    }

    private static List<Introduction> introduce(Introduction mine, JoinRequest wish, NodePool.Allgather exchange) {
        List<String> strings;
        try {
            strings = exchange.of(mine.text());
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw wish.failure(Reason.INTERRUPTED, "interrupted in the exchange");
        } catch (Exception checked) {
            throw wish.failure(Reason.IO, "the exchange threw " + checked, checked);
        }
        try {
            return mine.among(strings);
        } catch (IllegalArgumentException wrong) {
            throw wish.failure(Reason.MISMATCH, String.valueOf(wrong.getMessage()));
        }
    }

    /** The registrar would say the same, but cannot be relied on to reach such a node, or to be reached. */
    private static void requireReachable(List<Introduction> all, JoinRequest wish) {
        Map<Boolean, List<Introduction>> onLoopback = all.stream()
                .collect(Collectors.groupingBy(
                        each -> Terms.isLoopback(each.node().host())));
        if (onLoopback.size() > 1) {
            Introduction hidden = Objects.requireNonNull(onLoopback.get(true)).get(0);
            throw wish.failure(
                    Reason.MISMATCH,
                    "rank " + hidden.rank() + " advertises the loopback address "
                            + hidden.node().host() + ", and others do not; set troupe.node.advertised-host there");
        }
    }

    void stop() {
        NodeSystems.terminate(List.of(system));
    }
}
