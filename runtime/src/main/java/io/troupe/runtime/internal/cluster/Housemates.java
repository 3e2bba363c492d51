package io.troupe.runtime.internal.cluster;

import akka.actor.setup.Setup;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.ActorSystem;
import akka.cluster.Cluster;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Nodes in one JVM whose control actors tell each other directly. A world's ranks all talk to each other, and in a large
 * local cluster the four connections that Artery makes for each pair would take minutes.
 */
public final class Housemates extends Setup {
    private final Map<NodeId, ActorRefResolver> resolvers = new ConcurrentHashMap<>();

    static Housemates of(ActorSystem<?> system) {
        return system.classicSystem().settings().setup().get(Housemates.class).orElseGet(Housemates::new);
    }

    public void add(ActorSystem<?> system) {
        resolvers.put(Membership.idOf(Cluster.get(system).selfUniqueAddress()), ActorRefResolver.get(system));
    }

    Optional<ActorRefResolver> resolverOf(NodeId node) {
        return Optional.ofNullable(resolvers.get(node));
    }
}
