package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.link.stream.StreamLink;
import io.troupe.runtime.internal.protocol.Endpoint;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the handshakes of one node share: its thread, its identity and its open worlds. */
final class ConnectorContext {
    final LinkSettings settings;
    final Security security;
    final Endpoint endpoint;
    final EventLoop loop;
    final StreamLink.Context streams;

    /** Thread-safe, unlike the methods here. */
    final Set<Routes> worlds = ConcurrentHashMap.newKeySet();

    /** The JDK can only resolve a name by blocking, so each look-up in progress has a short-lived thread. */
    private final ExecutorService resolver =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), lookUp -> {
                Thread thread = new Thread(lookUp, "troupe-resolver");
                thread.setDaemon(true);
                return thread;
            });

    private @Nullable Prover prover;

    ConnectorContext(LinkSettings settings, Security security, Endpoint endpoint, EventLoop loop, MemoryBudget budget) {
        this.settings = settings;
        this.security = security;
        this.endpoint = endpoint;
        this.loop = loop;
        this.streams = new StreamLink.Context(
                budget, loop, pipe -> LingeringClose.close(loop, pipe.socket(), settings.connectTimeout()));
    }

    Prover prover() {
        if (prover == null) {
            prover = new Prover();
        }
        return prover;
    }

    /** Answers on the connector's thread, with an unresolved address if the name is unknown. */
    void resolve(String host, int port, Consumer<InetSocketAddress> then) {
        resolver.execute(() -> {
            InetSocketAddress address = new InetSocketAddress(host, port);
            loop.submit(() -> then.accept(address));
        });
    }

    Optional<Route> routeOf(Hello hello) {
        for (Routes world : worlds) {
            if (world.isCalledBy(hello)) {
                return Optional.of(world.route(hello.from()));
            }
        }
        return Optional.empty();
    }

    void close() {
        List.copyOf(worlds).forEach(Routes::abandon);
        resolver.shutdown();
    }
}
