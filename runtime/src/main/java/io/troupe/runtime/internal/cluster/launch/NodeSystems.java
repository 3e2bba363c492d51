package io.troupe.runtime.internal.cluster.launch;

import akka.Done;
import akka.actor.BootstrapSetup;
import akka.actor.PoisonPill;
import akka.actor.setup.ActorSystemSetup;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Adapter;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.request.Stages;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.LinkEncryption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Makes and ends the ActorSystems that Troupe owns. */
public final class NodeSystems {
    static final String LOOPBACK = "127.0.0.1";
    static final String TUNING = "io/troupe/runtime/node.conf";

    private static final String TRANSPORT = "akka.remote.artery.transport";
    private static final Duration LONGEST_TERMINATION = Duration.ofSeconds(30);

    private static final Duration LONGEST_REMOTING_SHUTDOWN = Duration.ofSeconds(2);

    private NodeSystems() {}

    /** System properties, over application.conf, over Troupe's tuning of Akka, over the libraries' defaults. */
    public static Config loadConfig() {
        return loadConfig(ConfigFactory.empty());
    }

    static Config loadConfig(Config moreTuning) {
        return ConfigFactory.load(ConfigFactory.defaultApplication()
                .withFallback(moreTuning)
                .withFallback(ConfigFactory.parseResources(NodeSystems.class, "/" + TUNING)));
    }

    /** Sets the keys that the user has not. */
    static Config withDefaults(Config config, Map<String, ?> defaults) {
        Config tuned = config;
        for (Map.Entry<String, ?> entry : defaults.entrySet()) {
            String source = config.getValue(entry.getKey()).origin().resource();
            if ("reference.conf".equals(source) || TUNING.equals(source)) {
                tuned = tuned.withValue(entry.getKey(), ConfigValueFactory.fromAnyRef(entry.getValue()));
            }
        }
        return tuned;
    }

    /** The settings of a cluster node that joins only what it is told to. */
    static Config clusterNode(String bindHost, String advertisedHost, int port) {
        return ConfigFactory.parseMap(Map.of(
                "akka.actor.provider",
                "cluster",
                "akka.remote.artery.enabled",
                true,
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

    /** Starts a node whose Artery has TLS: with the user's keys if they have asked for it, else from the secret. */
    static ActorSystem<?> startWithTls(JobSecret secret, Config config, ActorSystemSetup setup) {
        String transport = config.getString(TRANSPORT);
        if (transport.equalsIgnoreCase("tls-tcp")) {
            return start(secret.systemName(), config, setup.and(secret));
        }
        if (!transport.equalsIgnoreCase("tcp")) {
            throw new Keys(config).bad(TRANSPORT, "tcp or tls-tcp, as no other can keep strangers out of a job");
        }
        return startWithTls(secret.systemName(), new JobTls(secret), config, setup.and(secret));
    }

    static ActorSystem<?> startWithTls(String name, JobTls tls, Config config, ActorSystemSetup setup) {
        // The user has not asked for this TLS, so the links do not follow it unless they are told to.
        String encryptLinks = LinkEncryption.from(config) == LinkEncryption.ON ? "on" : "off";
        ActorSystem<?> system = start(
                name,
                ConfigFactory.parseMap(Map.of(TRANSPORT, "tls-tcp", LinkEncryption.KEY, encryptLinks))
                        .withFallback(config),
                setup.and(SSLEngineProviderSetup.create(any -> tls)));
        try {
            tls.awaitReady();
            return system;
        } catch (RuntimeException failure) {
            terminate(List.of(system));
            throw failure;
        }
    }

    /** A classic system, because a typed one loads the receptionist whatever the settings say. */
    static ActorSystem<?> start(String name, Config config, ActorSystemSetup setup) {
        // Akka can log its configuration, and sends parts of it to other nodes.
        Config secretless = config.withValue(NodeSettings.SECRET, ConfigValueFactory.fromAnyRef(""));
        try {
            return Adapter.toTyped(akka.actor.ActorSystem.create(name, setup.and(BootstrapSetup.create(secretless))));
        } catch (LinkageError failure) {
            if ("deny".equals(System.getProperty("sun.misc.unsafe.memory.access"))) {
                throw new TroupeException(
                        Reason.OTHER,
                        -1,
                        "Akka 2.6 needs the memory access of sun.misc.Unsafe, which this JVM denies;"
                                + " start java with --sun-misc-unsafe-memory-access=allow",
                        failure);
            }
            throw failure;
        }
    }

    /** Runs each task on a daemon thread of its own. */
    static Executor newThread(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.start();
        };
    }

    /**
     * Artery waits for its streams with no limit, and now and then one with TLS never ends (Pekko's pull request 3317
     * describes it). Stopping the actor that waits lets the system go on to stop them all.
     */
    public static void beginTermination(ActorSystem<?> system) {
        system.terminate();
        var unused = system.getWhenTerminated()
                .toCompletableFuture()
                .copy()
                .orTimeout(LONGEST_REMOTING_SHUTDOWN.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(late -> {
                    system.classicSystem()
                            .actorSelection("/system/remoting-terminator")
                            .tell(PoisonPill.getInstance(), null);
                    return Done.done();
                });
    }

    static void terminate(List<ActorSystem<?>> systems) {
        systems.forEach(NodeSystems::beginTermination);
        systems.forEach(system -> Stages.awaitAtMost(LONGEST_TERMINATION, system.getWhenTerminated()));
    }
}
