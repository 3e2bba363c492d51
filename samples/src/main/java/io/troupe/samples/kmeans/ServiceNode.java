package io.troupe.samples.kmeans;

import akka.actor.Address;
import akka.actor.AddressFromURIString;
import akka.actor.CoordinatedShutdown;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.Props;
import akka.actor.typed.SpawnProtocol;
import akka.actor.typed.javadsl.AskPattern;
import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.Config;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.troupe.collectives.Troupe;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** One node of the service: an ordinary ActorSystem, its actors and its HTTP server. */
final class ServiceNode implements AutoCloseable {
    private static final String SYSTEM_NAME = "kmeans";
    private static final int HTTP_THREADS = 16;
    private static final Duration SPAWN_TIMEOUT = Duration.ofMinutes(1);

    private final ActorSystem<SpawnProtocol.Command> system;
    private final HttpServer http;

    private ServiceNode(ActorSystem<SpawnProtocol.Command> system) {
        this.system = system;
        // Checks Troupe's settings and opens its port now, rather than in the first run.
        Troupe.get(system);
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(meters);
        this.http = serve(new HttpApi(spawn(Runs.create(meters), "runs"), system.scheduler(), meters));
    }

    /** Starts a node that answers HTTP, and is in no cluster until {@link #join}. */
    static ServiceNode start(Config config) {
        ActorSystem<SpawnProtocol.Command> system = ActorSystem.create(SpawnProtocol.create(), SYSTEM_NAME, config);
        try {
            return new ServiceNode(system);
        } catch (RuntimeException e) {
            system.terminate();
            throw e;
        }
    }

    static Address parseSeed(String hostAndPort) {
        if (!hostAndPort.matches("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}")) {
            throw new UsageException("kmeans-service: the seed '" + hostAndPort + "' is not HOST:PORT");
        }
        int port = Integer.parseInt(hostAndPort.substring(hostAndPort.lastIndexOf(':') + 1));
        if (port < 1 || port > ServiceOptions.MAX_PORT) {
            throw new UsageException(
                    "kmeans-service: the seed '" + hostAndPort + "' needs a port from 1 to " + ServiceOptions.MAX_PORT);
        }
        return AddressFromURIString.parse("akka://" + SYSTEM_NAME + "@" + hostAndPort);
    }

    void join(List<Address> seeds) {
        spawn(Newcomer.create(seeds), Newcomer.NAME);
    }

    ActorSystem<?> system() {
        return system;
    }

    /** As a seed. */
    Address address() {
        return system.address();
    }

    URI uri() {
        return URI.create("http://" + address().getHost().orElseThrow() + ":"
                + http.getAddress().getPort());
    }

    /** Waits for the node to end, and says whether that was because the cluster downed it. */
    boolean awaitDowned() {
        system.getWhenTerminated().toCompletableFuture().join();
        return CoordinatedShutdown.get(system)
                .getShutdownReason()
                .filter(CoordinatedShutdown.clusterDowningReason()::equals)
                .isPresent();
    }

    /** Leaves the cluster gracefully. */
    @Override
    public void close() {
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().join();
    }

    private <T> ActorRef<T> spawn(Behavior<T> behavior, String name) {
        return AskPattern.<SpawnProtocol.Command, ActorRef<T>>ask(
                        system,
                        replyTo -> new SpawnProtocol.Spawn<>(behavior, name, Props.empty(), replyTo),
                        SPAWN_TIMEOUT,
                        system.scheduler())
                .toCompletableFuture()
                .join();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the server to stop.
    private HttpServer serve(HttpApi api) {
        Config config = system.settings().config();
        String host = Stream.of("kmeans.http.host", "akka.remote.artery.bind.hostname")
                .map(config::getString)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseGet(() -> address().getHost().orElseThrow());
        int port = config.getInt("kmeans.http.port");
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress(host, port), 0);
        } catch (IOException e) {
            throw new UsageException(
                    "kmeans-service: cannot serve HTTP on " + host + ":" + port + ": " + e.getMessage());
        }
        ExecutorService threads = Executors.newFixedThreadPool(HTTP_THREADS);
        server.setExecutor(threads);
        server.createContext("/", api);
        server.start();
        // It answers until the end, so that a node that is leaving is seen as alive but not ready.
        system.getWhenTerminated()
                .thenRunAsync(
                        () -> {
                            server.stop(0);
                            threads.shutdown();
                        },
                        threads);
        return server;
    }
}
