package io.troupe.runtime.internal.cluster.launch;

import akka.actor.Address;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import akka.remote.RemoteTransportException;
import com.typesafe.config.Config;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JoinRequest;
import io.troupe.runtime.internal.cluster.Seat;
import io.troupe.runtime.internal.cluster.Worlds;
import io.troupe.runtime.internal.cluster.join.Rendezvous.IfNameInUse;
import io.troupe.runtime.internal.cluster.join.Terms;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes a launched process from nothing to a rank: its own ActorSystem, the job's cluster, then the job's world. */
public final class Bootstrap {
    private final NodeSettings node;
    private final Config config;
    private final Duration timeout;
    private final long startedAt = System.nanoTime();

    public Bootstrap(NodeSettings node, Config root) {
        this.node = node;
        this.config = NodeSystems.clusterNode(node.bindHost(), node.advertisedHost(), node.port())
                .withFallback(root);
        this.timeout = Settings.from(root).joinTimeout();
    }

    /**
     * Blocks until every rank has joined. After a failure nothing is left running.
     *
     * @param worldsOf the system's one control plane
     * @param onStarted told of the system once it listens; it may answer with the seed's HOST:PORT
     */
    public LaunchedRank join(
            Function<ActorSystem<?>, Worlds> worldsOf, Function<ActorSystem<?>, Optional<String>> onStarted) {
        ActorSystem<?> system = startSystem();
        try {
            Cluster cluster = Cluster.get(system);
            if (node.rank() == 0) {
                cluster.join(cluster.selfAddress());
            }
            Optional<String> announced = onStarted.apply(system);
            if (node.rank() != 0) {
                Seed seed = seed(announced);
                awaitListening(seed);
                Address own = cluster.selfAddress();
                cluster.join(new Address(own.protocol(), own.system(), seed.host(), seed.port()));
            }
            return new LaunchedRank(system, joinWorld(worldsOf.apply(system), cluster, () -> seed(announced)));
        } catch (RuntimeException failure) {
            NodeSystems.terminate(List.of(system));
            throw failure;
        }
    }

    private ActorSystem<?> startSystem() {
        try {
            return NodeSystems.start(
                    node.secret().systemName(), NodeSystems.setup(config).and(node.secret()));
        } catch (RemoteTransportException unbound) {
            throw new TroupeException(
                    Reason.IO,
                    -1,
                    "rank " + node.rank() + " cannot listen on " + node.bindHost() + ":" + node.port()
                            + " (troupe.node.bind-host, troupe.node.port): " + unbound.getMessage(),
                    unbound);
        }
    }

    private Seed seed(Optional<String> announced) {
        return announced
                .map(text -> Seed.parse(text)
                        .orElseThrow(() -> failure(Reason.OTHER, "the launcher's seed " + text + " is not HOST:PORT")))
                .or(node::seed)
                .orElseThrow(() -> failure(Reason.OTHER, "troupe.node.seed is not set"));
    }

    private void awaitListening(Seed seed) {
        InetAddress reached;
        try {
            reached = seed.awaitListening(timeout.minus(spent()));
        } catch (IOException last) {
            throw timedOut("rank 0 is missing: its address, the seed " + seed + ", cannot be reached (" + last + ")");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw failure(Reason.INTERRUPTED, "interrupted while waiting for the seed " + seed);
        }
        if (Terms.isLoopback(node.advertisedHost()) && !reached.isLoopbackAddress()) {
            throw failure(
                    Reason.MISMATCH,
                    "it advertises the loopback address " + node.advertisedHost() + ", which the seed " + seed
                            + " cannot reach from another host; set troupe.node.advertised-host");
        }
    }

    private Seat joinWorld(Worlds worlds, Cluster cluster, Supplier<Seed> seed) {
        try {
            return Stages.await(worlds.join(request()), "joining \"" + node.name() + "\"");
        } catch (TroupeException failure) {
            if (failure.reason() == Reason.TIMEOUT
                    && node.rank() != 0
                    && cluster.state().members().isEmpty()) {
                throw timedOut("the seed " + seed.get() + " listens but did not admit this node; check that both have"
                        + " the same secret and TLS settings, that rank 0 advertises exactly that address, and that it"
                        + " can reach " + cluster.selfAddress().hostPort() + " (-Dakka.loglevel=INFO shows more)");
            }
            throw failure;
        }
    }

    private JoinRequest request() {
        return new JoinRequest(node.name(), node.size(), OptionalInt.of(node.rank()), IfNameInUse.FAIL, spent());
    }

    private TroupeException timedOut(String why) {
        return failure(Reason.TIMEOUT, "after " + Keys.seconds(timeout) + " (troupe.join-timeout), " + why);
    }

    private TroupeException failure(Reason reason, String why) {
        return request().failure(reason, why);
    }

    private Duration spent() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }
}
