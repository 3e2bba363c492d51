package io.troupe.runtime.internal.cluster.launch;

import akka.actor.Address;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import akka.cluster.MemberStatus;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;

/** A cluster of nodes in this JVM, on loopback. */
public final class LocalNodes {
    /** Every pair of nodes comes to hold eight sockets of Artery's. */
    private static final int MOST_NODES = 64;

    private static final Duration LONGEST_START = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 10;
    private static final int LEAST_GOSSIP_MILLIS = 150;
    private static final int GOSSIP_MILLIS_PER_NODE = 20;

    private final List<ActorSystem<?>> systems = new ArrayList<>();

    private LocalNodes() {}

    /** Starts the nodes, gives each to {@code prepare}, and waits until each is up and knows all the others. */
    public static LocalNodes start(int count, Config overrides, Consumer<ActorSystem<?>> prepare) {
        if (count < 1 || count > MOST_NODES) {
            throw new IllegalArgumentException("a local cluster has from 1 to " + MOST_NODES + " nodes, not " + count);
        }
        Config config = config(count, overrides);
        JobSecret secret = new JobSecret(UUID.randomUUID().toString());
        LocalNodes nodes = new LocalNodes();
        try {
            for (int node = 0; node < count; node++) {
                nodes.systems.add(NodeSystems.start(
                        secret.systemName(), NodeSystems.setup(config).and(secret)));
                prepare.accept(nodes.systems.get(node));
            }
            Address seed = nodes.systems.get(0).address();
            Cluster.get(nodes.systems.get(0)).join(seed);
            nodes.await(nodes.systems.subList(0, 1), 1);
            nodes.systems.stream().skip(1).forEach(system -> Cluster.get(system).join(seed));
            nodes.await(nodes.systems, count);
            return nodes;
        } catch (RuntimeException failure) {
            nodes.stop();
            throw failure;
        }
    }

    public List<ActorSystem<?>> systems() {
        return List.copyOf(systems);
    }

    public void stop() {
        NodeSystems.terminate(systems);
    }

    private static Config config(int count, Config overrides) {
        // All nodes share this machine's cores, so the more there are, the less often each gossips.
        Duration gossip = Duration.ofMillis(Math.max(LEAST_GOSSIP_MILLIS, GOSSIP_MILLIS_PER_NODE * count));
        Config tuning = ConfigFactory.parseMap(
                Map.of("akka.cluster.gossip-interval", gossip, "akka.cluster.leader-actions-interval", "100ms"));
        Config anyPort = ConfigFactory.parseMap(Map.of(
                "troupe.bind-host", "", "troupe.advertised-host", "", "troupe.port", 0, "troupe.advertised-port", 0));
        return NodeSystems.clusterNode(NodeSystems.LOOPBACK, NodeSystems.LOOPBACK, 0)
                .withFallback(anyPort)
                .withFallback(overrides)
                .withFallback(NodeSystems.loadConfig(tuning))
                .resolve();
    }

    private void await(List<ActorSystem<?>> watchers, int members) {
        long start = System.nanoTime();
        try {
            while (!watchers.stream().allMatch(system -> upMembers(system) == members)) {
                if (System.nanoTime() - start > LONGEST_START.toNanos()) {
                    throw new TroupeException(
                            Reason.TIMEOUT,
                            "a local cluster of " + systems.size() + " did not form in " + Keys.seconds(LONGEST_START));
                }
                Thread.sleep(POLL_MILLIS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TroupeException(Reason.INTERRUPTED, "interrupted while starting a local cluster");
        }
    }

    private static long upMembers(ActorSystem<?> system) {
        return StreamSupport.stream(Cluster.get(system).state().getMembers().spliterator(), false)
                .filter(member -> member.status().equals(MemberStatus.up()))
                .count();
    }
}
