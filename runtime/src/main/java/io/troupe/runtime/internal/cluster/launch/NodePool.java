package io.troupe.runtime.internal.cluster.launch;

import akka.actor.Cancellable;
import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.request.Stages;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of {@code Troupe.connect}. A call has a node to itself until its world has formed, since any other call in
 * this JVM may be another rank of the same world. Any thread may call.
 */
public final class NodePool {
    private static final String NAME = "troupe.node.name";
    private static final String IDLE_TIMEOUT = "troupe.node.idle-timeout";

    /** These say which world a call wants, and not which node can serve it. */
    private static final List<String> OF_A_CALL = List.of(
            NAME,
            NodeSettings.RANK,
            NodeSettings.SIZE,
            NodeSettings.SEED,
            NodeSettings.SECRET,
            NodeSettings.SECRET_FILE);

    /** A node remembers every peer that it has had, so an old one takes no more worlds, unless it holds a fixed port. */
    private static final Duration LONGEST_SERVICE = Duration.ofHours(1);

    /** Gives one string to all ranks, and returns theirs. */
    public interface Allgather {
        List<String> of(String mine) throws Exception;
    }

    /** What a node is started with. */
    private record Kind(Config settings, ClassLoader loader) {
        boolean hasFixedPort() {
            return settings.getInt(NodeSettings.PORT) != 0 || settings.getInt("troupe.port") != 0;
        }
    }

    /** Its state is guarded by the pool. */
    private static final class Pooled {
        final Kind kind;
        final StandaloneNode node;
        final Duration idleTimeout;
        final long startedNanos = System.nanoTime();
        boolean connecting = true;
        int worlds;

        @Nullable
        Cancellable expiry;

        Pooled(Kind kind) {
            this.kind = kind;
            this.idleTimeout = new Keys(kind.settings).duration(IDLE_TIMEOUT);
            this.node = new StandaloneNode(kind.settings);
        }

        boolean isIdle() {
            return !connecting && worlds == 0;
        }

        boolean canServe(Kind wanted) {
            return !connecting
                    && kind.equals(wanted)
                    && !node.system().getWhenTerminated().toCompletableFuture().isDone()
                    && (kind.hasFixedPort() || System.nanoTime() - startedNanos < LONGEST_SERVICE.toNanos());
        }
    }

    private final BiConsumer<Config, ClassLoader> checkSettings;
    private final List<Pooled> nodes = new ArrayList<>();

    /** @param checkSettings throws if a node must not start with them */
    public NodePool(BiConsumer<Config, ClassLoader> checkSettings) {
        this.checkSettings = checkSettings;
    }

    public LaunchedRank connect(int rank, int size, Allgather exchange, Config overrides) {
        ClassLoader loader = callersLoader();
        Config root = settings(overrides, loader);
        return connect(new JoinRequest(root.getString(NAME), size, OptionalInt.of(rank)), exchange, root, loader);
    }

    /** With the rank, the size, the seed and the secret from the settings. */
    public LaunchedRank connect(Config overrides) {
        ClassLoader loader = callersLoader();
        Config root = settings(overrides, loader);
        checkSettings.accept(root, loader);
        Keys keys = new Keys(root);
        int size = keys.number(NodeSettings.SIZE, 1, Candidate.MAX_SIZE);
        JoinRequest wish = new JoinRequest(
                root.getString(NAME), size, OptionalInt.of(keys.number(NodeSettings.RANK, 0, size - 1)));
        if (size == 1) {
            return connect(wish, List::of, withHost(root, () -> NodeSystems.LOOPBACK), loader);
        }
        Seed seed = Seed.parse(root.getString(NodeSettings.SEED))
                .orElseThrow(() -> keys.bad(NodeSettings.SEED, "HOST:PORT"));
        if (wish.rank().orElseThrow() == 0 && root.getInt(NodeSettings.PORT) == seed.port()) {
            throw keys.bad(NodeSettings.PORT, "another port than the seed's, at which rank 0 gathers the others");
        }
        SeedExchange exchange = new SeedExchange(
                wish,
                seed,
                NodeSettings.text(root, NodeSettings.BIND_HOST).orElse(seed.host()),
                NodeSettings.secret(root, System.getenv(), size),
                Settings.from(root).joinTimeout());
        return connect(
                wish,
                exchange,
                withHost(root, () -> wish.rank().orElseThrow() == 0 ? seed.host() : HostAddress.towards(seed)),
                loader);
    }

    private static Config withHost(Config root, Supplier<String> byDefault) {
        String host = NodeSettings.text(root, NodeSettings.ADVERTISED_HOST)
                .or(() -> NodeSettings.text(root, NodeSettings.BIND_HOST)
                        .filter(bound -> !NodeSettings.WILDCARDS.contains(bound)))
                .orElseGet(byDefault);
        return ConfigFactory.parseMap(Map.of(NodeSettings.ADVERTISED_HOST, host))
                .withFallback(root);
    }

    private LaunchedRank connect(JoinRequest wish, Allgather exchange, Config root, ClassLoader loader) {
        Config ofNode = OF_A_CALL.stream().reduce(root, Config::withoutPath, (one, other) -> other);
        Kind kind = new Kind(ofNode, loader);
        Pooled pooled = take(kind).orElseGet(() -> start(kind, root));
        try {
            JoinedWorld world = pooled.node.connect(wish, exchange);
            update(pooled, () -> pooled.worlds++);
            world.rank().departure().ended().thenRun(() -> update(pooled, () -> pooled.worlds--));
            return LaunchedRank.inHost(world);
        } finally {
            release(pooled);
        }
    }

    private synchronized Optional<Pooled> take(Kind kind) {
        Optional<Pooled> least = nodes.stream()
                .filter(pooled -> pooled.canServe(kind))
                .min(Comparator.comparingInt(pooled -> pooled.worlds));
        least.ifPresent(pooled -> update(pooled, () -> pooled.connecting = true));
        return least;
    }

    /** On a thread of its own, since an interrupt would leave Akka half started. */
    private Pooled start(Kind kind, Config root) {
        CompletableFuture<Pooled> starting = CompletableFuture.supplyAsync(
                () -> {
                    Thread.currentThread().setContextClassLoader(kind.loader);
                    checkSettings.accept(root, kind.loader);
                    if (kind.hasFixedPort()) {
                        removeIdle(other -> other.kind.hasFixedPort() && !other.kind.equals(kind))
                                .forEach(other -> other.node.stop());
                    }
                    Pooled pooled = new Pooled(kind);
                    update(pooled, () -> nodes.add(pooled));
                    return pooled;
                },
                NodeSystems.newThread("troupe-start"));
        return Stages.await(Stages.cancellable(starting, () -> {}, this::release), "starting a node");
    }

    private void release(Pooled pooled) {
        update(pooled, () -> pooled.connecting = false);
    }

    /** Makes a change under the lock, and keeps the node's timer running for just as long as it is idle. */
    private synchronized void update(Pooled pooled, Runnable change) {
        change.run();
        if (pooled.expiry != null) {
            pooled.expiry.cancel();
            pooled.expiry = null;
        }
        ActorSystem<?> system = pooled.node.system();
        if (pooled.isIdle()) {
            try {
                pooled.expiry = system.scheduler()
                        .scheduleOnce(
                                pooled.idleTimeout,
                                () -> removeIdle(pooled::equals).forEach(idle -> NodeSystems.beginTermination(system)),
                                system.executionContext());
            } catch (IllegalStateException hasTerminated) {
                nodes.remove(pooled);
            }
        }
    }

    private synchronized List<Pooled> removeIdle(Predicate<Pooled> which) {
        List<Pooled> removed =
                nodes.stream().filter(Pooled::isIdle).filter(which).toList();
        nodes.removeAll(removed);
        return removed;
    }

    private static Config settings(Config overrides, ClassLoader loader) {
        return overrides.withFallback(ConfigFactory.load(loader)).resolve().withOnlyPath("troupe");
    }

    /** The thread's class loader, unless that cannot see this copy of Troupe, as in a pool that the JDK made. */
    private static ClassLoader callersLoader() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        try {
            if (context != null && Class.forName(NodePool.class.getName(), false, context) == NodePool.class) {
                return context;
            }
        } catch (ClassNotFoundException unseen) {
            // Troupe's own loader sees it.
        }
        return NodePool.class.getClassLoader();
    }
}
