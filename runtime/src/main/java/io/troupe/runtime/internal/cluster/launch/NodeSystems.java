package io.troupe.runtime.internal.cluster.launch;

import akka.actor.BootstrapSetup;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Adapter;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Makes and ends the ActorSystems that Troupe owns. */
public final class NodeSystems {
    static final String LOOPBACK = "127.0.0.1";

    private static final Duration LONGEST_TERMINATION = Duration.ofSeconds(30);

    private NodeSystems() {}

    /** System properties, over application.conf, over Troupe's tuning of Akka, over the libraries' defaults. */
    public static Config loadConfig() {
        return loadConfig(ConfigFactory.empty());
    }

    static Config loadConfig(Config moreTuning) {
        return ConfigFactory.load(ConfigFactory.defaultApplication()
                .withFallback(moreTuning)
                .withFallback(ConfigFactory.parseResources(NodeSystems.class, "/io/troupe/runtime/node.conf")));
    }

    /** The settings of a cluster node that joins only what it is told to. */
    static Config clusterNode(String bindHost, String advertisedHost, int port) {
        return ConfigFactory.parseMap(Map.of(
                "akka.actor.provider",
                "cluster",
                "akka.cluster.seed-nodes",
                List.of(),
                "akka.remote.artery.canonical.hostname",
                advertisedHost,
                "akka.remote.artery.canonical.port",
                port,
                "akka.remote.artery.bind.hostname",
                bindHost,
                "akka.remote.artery.bind.port",
                ""));
    }

    static ActorSystemSetup setup(Config config) {
        return ActorSystemSetup.create(BootstrapSetup.create(config));
    }

    /** A classic system, because a typed one loads the receptionist whatever the settings say. */
    static ActorSystem<?> start(String name, ActorSystemSetup setup) {
        return Adapter.toTyped(akka.actor.ActorSystem.create(name, setup));
    }

    static void terminate(List<ActorSystem<?>> systems) {
        systems.forEach(ActorSystem::terminate);
        systems.forEach(system -> Stages.awaitAtMost(LONGEST_TERMINATION, system.getWhenTerminated()));
    }
}
