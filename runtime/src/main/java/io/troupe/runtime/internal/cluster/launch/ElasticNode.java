package io.troupe.runtime.internal.cluster.launch;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import io.troupe.runtime.internal.cluster.Node;
import io.troupe.runtime.internal.membership.MembershipRequest;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.settings.Keys;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node of a process that was launched as a member of an elastic job. It is in no Akka cluster, whose downing would end the
 * last members alive, and whose joins would wait for that. Members are known by IP address, as a name may move to a successor.
 */
public final class ElasticNode {

    private static final Logger LOG = LoggerFactory.getLogger(ElasticNode.class);
    private static final Duration BETWEEN_LOOKUPS = Duration.ofSeconds(2);

    private final ActorSystem<?> system;
    private final Node node;
    private final InetAddress address;
    private volatile Optional<List<NodeId>> named = Optional.of(List.of());

    /** Starts it. It lasts as long as the process. */
    public ElasticNode(NodeSettings settings, Config root) {
        try {
            this.address = InetAddress.getByName(settings.advertisedHost());
        } catch (UnknownHostException unknown) {
            throw new Keys(root).bad(NodeSettings.ADVERTISED_HOST, "an address, or a name that resolves");
        }
        Config config = StandaloneNode.tuning()
                .withFallback(NodeSystems.clusterNode(settings.bindHost(), HostAddress.text(address), settings.port()))
                .withFallback(root);
        this.system = LaunchedNode.listen(settings, config);
        try {
            this.node = Node.startStandalone(system);
        } catch (RuntimeException | Error failure) {
            NodeSystems.terminate(List.of(system));
            throw failure;
        }
        settings.seed().ifPresent(seed -> {
            LOG.info("This member listens at {}", node.id());
            named = Optional.empty();
            NodeSystems.newThread("troupe-seed").execute(() -> keepResolving(seed));
        });
    }

    public ActorSystem<?> system() {
        return system;
    }

    public LoopHost loopHost() {
        return node.loopHost();
    }

    /** The addresses of the seed's name, and those that a launcher gives as HOST:PORT. Empty while the name does not resolve. */
    public Optional<List<NodeId>> seeds(List<String> fromLauncher) {
        Stream<NodeId> given = fromLauncher.stream()
                .flatMap(text -> Seed.parse(text).stream())
                .map(seed -> new NodeId(seed.host(), seed.port(), 0));
        return named.map(nodes -> Stream.concat(nodes.stream(), given).toList());
    }

    /** A name may stand for all the members, as a Kubernetes Service's does. */
    private void keepResolving(Seed seed) {
        while (!system.getWhenTerminated().toCompletableFuture().isDone()) {
            try {
                named = Optional.of(Stream.of(InetAddress.getAllByName(seed.host()))
                        .filter(other -> other.getClass() == address.getClass())
                        .limit(MembershipRequest.MAX_MEMBERS)
                        .map(other -> new NodeId(HostAddress.text(other), seed.port(), 0))
                        .toList());
            } catch (UnknownHostException notNow) {
                // The last answer stands.
            }
            LockSupport.parkNanos(BETWEEN_LOOKUPS.toNanos());
        }
    }
}
