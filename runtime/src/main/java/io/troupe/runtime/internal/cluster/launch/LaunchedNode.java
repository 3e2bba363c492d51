package io.troupe.runtime.internal.cluster.launch;

import akka.actor.Address;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import akka.cluster.ClusterEvent.CurrentClusterState;
import akka.cluster.MemberStatus;
import akka.remote.RemoteTransportException;
import com.typesafe.config.Config;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Stages;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;

/** The ActorSystem of a launched process, as a member of its job's cluster. */
final class LaunchedNode {
    private static final Duration LONGEST_FAREWELL = Duration.ofMillis(500);

    private final NodeSettings settings;
    private final Config root;
    private final ActorSystem<?> system;
    private final Cluster cluster;
    private Optional<Address> seed = Optional.empty();

    LaunchedNode(NodeSettings settings, Config root) {
        this.settings = settings;
        this.root = root;
        this.system = start(settings, root);
        this.cluster = Cluster.get(system);
    }

    private static ActorSystem<?> start(NodeSettings node, Config root) {
        Config config = NodeSystems.clusterNode(node.bindHost(), node.advertisedHost(), node.port())
                .withFallback(DowningSettings.forSize(node.size(), root));
        return listen(node, config);
    }

    static ActorSystem<?> listen(NodeSettings node, Config config) {
        try {
            return NodeSystems.startWithTls(node.secret(), config, ActorSystemSetup.empty());
        } catch (RemoteTransportException unbound) {
            throw new TroupeException(
                    Reason.IO,
                    -1,
                    "rank " + node.rank() + " cannot listen on " + node.bindHost() + ":" + node.port()
                            + " (troupe.node.bind-host, troupe.node.port): " + unbound.getMessage(),
                    unbound);
        }
    }

    ActorSystem<?> system() {
        return system;
    }

    void formCluster() {
        joinCluster(cluster.selfAddress());
    }

    void joinCluster(Seed at) {
        Address own = cluster.selfAddress();
        joinCluster(new Address(own.protocol(), own.system(), at.host(), at.port()));
    }

    private void joinCluster(Address at) {
        seed = Optional.of(at);
        cluster.join(at);
    }

    /** The seed that was asked to admit this node, if it has not. */
    Optional<String> unansweredSeed() {
        return seed.filter(asked ->
                        settings.rank() != 0 && cluster.state().members().isEmpty())
                .map(asked ->
                        asked.getHost().orElseThrow() + ":" + asked.getPort().orElseThrow());
    }

    /** Whether this node was started with the same settings, and is still in a cluster with its seed. */
    boolean canServe(NodeSettings wanted, Config wantedRoot) {
        CurrentClusterState state = cluster.state();
        return !cluster.isTerminated()
                && settings.secret().systemName().equals(wanted.secret().systemName())
                && root.equals(wantedRoot)
                && StreamSupport.stream(state.getMembers().spliterator(), false)
                        .filter(member -> seed.equals(Optional.of(member.address())))
                        .anyMatch(member -> !member.status().equals(MemberStatus.down())
                                && !state.getUnreachable().contains(member));
    }

    void stop() {
        if (cluster.state().members().size() > 1) {
            // A member that just vanished would count against the others when they vote on a partition.
            cluster.down(cluster.selfAddress());
            Stages.awaitAtMost(LONGEST_FAREWELL, system.getWhenTerminated());
        }
        NodeSystems.terminate(List.of(system));
    }
}
