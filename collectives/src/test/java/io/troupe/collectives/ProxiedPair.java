package io.troupe.collectives;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.javadsl.Behaviors;
import akka.cluster.Cluster;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.cluster.launch.NodeSystems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/** A cluster of two nodes, each with a {@link FaultyProxy} in front of its port for links. */
final class ProxiedPair implements AutoCloseable {
    final List<FaultyProxy> proxies = new ArrayList<>();
    private final List<ActorSystem<?>> hosts = new ArrayList<>();

    /** {@code settings} gives each node's own. */
    ProxiedPair(IntFunction<String> settings) throws IOException {
        this(() -> Long.MAX_VALUE, settings);
    }

    ProxiedPair(LongSupplier lifetimes, IntFunction<String> settings) throws IOException {
        for (int node = 0; node < 2; node++) {
            FaultyProxy proxy = new FaultyProxy(lifetimes);
            proxies.add(proxy);
            Config own = ConfigFactory.parseString("""
                    troupe { bind-host = "%s", port = %d }
                    akka.actor.provider = cluster
                    akka.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
                    akka.cluster { gossip-interval = 100ms, leader-actions-interval = 100ms, periodic-tasks-initial-delay = 10ms }
                    """.formatted(FaultyProxy.BEHIND, proxy.port()));
            hosts.add(ActorSystem.create(
                    Behaviors.empty(),
                    "host",
                    ConfigFactory.parseString(settings.apply(node))
                            .withFallback(own)
                            .withFallback(NodeSystems.loadConfig())));
            Cluster.get(hosts.get(node)).join(hosts.get(0).address());
        }
    }

    void run(Consumer<Communicator> body) {
        List<CompletableFuture<Void>> ranks = hosts.stream()
                .map(host -> Troupe.get(host)
                        .join("proxied", 2)
                        .thenAcceptAsync(
                                world -> {
                                    try (world) {
                                        body.accept(world);
                                    }
                                },
                                task -> new Thread(task).start())
                        .toCompletableFuture())
                .toList();
        ranks.forEach(CompletableFuture::join);
    }

    int resets() {
        return proxies.stream().mapToInt(proxy -> proxy.resets.get()).sum();
    }

    @Override
    public void close() {
        hosts.forEach(ActorSystem::terminate);
        hosts.forEach(host -> host.getWhenTerminated().toCompletableFuture().join());
        proxies.forEach(FaultyProxy::close);
    }
}
