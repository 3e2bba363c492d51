package io.troupe.collectives;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Extension;
import akka.actor.typed.ExtensionId;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.collectives.internal.elastic.LoopSpec;
import io.troupe.collectives.internal.elastic.LoopState;
import io.troupe.collectives.internal.objects.ObjectSettings;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.cluster.Node;
import io.troupe.runtime.internal.cluster.launch.Bootstrap;
import io.troupe.runtime.internal.cluster.launch.LaunchedRank;
import io.troupe.runtime.internal.cluster.launch.NodePool;
import io.troupe.runtime.internal.cluster.launch.NodeSettings;
import io.troupe.runtime.internal.cluster.launch.NodeSystems;
import io.troupe.runtime.internal.cluster.launch.OtherLaunchers;
import io.troupe.runtime.internal.cluster.launch.SoleRank;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.node.LoopHost;
import io.troupe.runtime.internal.request.Stages;
import io.troupe.runtime.internal.settings.KnownKeys;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The ways to a {@link Communicator}: {@link #init()} in a job's {@code main}, {@link #join} in a service that has an
 * Akka cluster of its own, {@link #connect(int, int, Exchange) connect} in any other program, and {@link #local} in a
 * test.
 */
public final class Troupe implements Extension {
    private static final String LAUNCHER = "troupe.node.launcher";
    private static final Bootstrap BOOTSTRAP = new Bootstrap(system -> get(system).node);
    private static final NodePool NODES = new NodePool(Troupe::checkSettings);

    private static final ExtensionId<Troupe> ID = new ExtensionId<>() {
        @Override
        public Troupe createExtension(ActorSystem<?> system) {
            return new Troupe(system);
        }
    };

    /** How the ranks of a {@link #connect(int, int, Exchange) connect} find each other: a table, a barrier, a coordinator. */
    @FunctionalInterface
    public interface Exchange {
        /**
         * Gives this rank's string to all the ranks, and blocks until it has one from each. It is called once for each
         * {@code connect}, on the caller's thread.
         *
         * @param mine at most 400 ASCII characters, with no space, comma, quote or slash. It holds no secret, but whoever
         *     can alter the strings can take a rank's place.
         * @return the strings of all ranks, this one's too, in any order
         */
        List<String> allgather(String mine) throws Exception;
    }

    /** What {@link #init()} has returned under a launcher. */
    private static volatile @Nullable Communicator launchedWorld;

    private final Node node;

    private Troupe(ActorSystem<?> system) {
        checkSettings(system.settings().config(), system.dynamicAccess().classLoader());
        this.node = Node.start(system);
    }

    /**
     * Joins the job that this process was launched in, and blocks until all its ranks have. Without a launcher it
     * returns a world of one. If it fails, it may be called again.
     *
     * <p>After the world is closed, the JVM stays alive until the other ranks have closed theirs. If the JVM exits
     * first, the program's shutdown hooks can still use the world, and then the others are told that this rank has left.
     *
     * @throws TroupeException if the world has not formed within {@code troupe.join-timeout}, if the ranks disagree, or
     *     if a launcher such as {@code srun} started several copies of plain {@code java}
     * @throws ConfigException if a setting is unknown or has a bad value
     * @throws IllegalStateException if this process has joined its job already
     */
    public static Communicator init() {
        Config config = NodeSystems.loadConfig();
        checkSettings(config, Thread.currentThread().getContextClassLoader());
        Optional<NodeSettings> node = NodeSettings.from(config, System.getenv());
        if (node.isEmpty()) {
            OtherLaunchers.requireAlone(System.getenv());
            return Communicator.of(SoleRank.open(config), () -> {});
        }
        if (node.get().elastic()) {
            throw new IllegalStateException(
                    "an elastic job has no fixed world for Troupe.init(); use ElasticLoop.join, or run it without --elastic");
        }
        Launcher launcher = launcher(config);
        LaunchedRank rank = BOOTSTRAP.join(node.get(), config, launcher::started);
        Communicator world = Communicator.of(rank.world(), () -> {
            rank.linger();
            launcher.closing();
        });
        launcher.tracer().map(Tracing::new).ifPresent(rank.world().rank().calls()::observe);
        launcher.joined(world, rank.nodes());
        launchedWorld = world;
        return world;
    }

    /** The world of the job that this process was launched in, which it joins if it has not. */
    static Communicator launchedWorld() {
        Communicator world = launchedWorld;
        return world == null ? init() : world;
    }

    /**
     * Forms a world with the {@code size - 1} other callers that {@code exchange} reaches, and blocks until all have
     * joined. They may be other processes, or other threads of this one. Only they are admitted.
     *
     * <p>It may be called any number of times, with any peers. The first call starts a node, which later ones reuse and
     * which ends after {@code troupe.node.idle-timeout} without a world. The node keeps the JVM alive only from the
     * closing of a world until its other ranks have closed theirs. Objects are decoded with the calling thread's context
     * class loader.
     *
     * @throws TroupeException if the exchange throws a checked exception or gives anything but one string of this call
     *     from each rank, if the ranks disagree, or if the world has not formed within {@code troupe.join-timeout} of
     *     the exchange. An unchecked exception of the exchange is thrown as it is.
     * @throws ConfigException if a setting is unknown or has a bad value
     * @throws IllegalArgumentException unless the size is from 1 to 2^20, and the rank from 0 to {@code size - 1}
     */
    public static Communicator connect(int rank, int size, Exchange exchange) {
        return connect(rank, size, exchange, ConfigFactory.empty());
    }

    /**
     * As {@link #connect(int, int, Exchange)}, with settings. The {@code troupe} section of {@code config} overrides
     * system properties and {@code application.conf}, and its other sections are not read.
     */
    public static Communicator connect(int rank, int size, Exchange exchange, Config config) {
        return communicatorOf(NODES.connect(rank, size, exchange::allgather, config));
    }

    /**
     * As {@link #connect(int, int, Exchange, Config)}, for ranks that know rank 0's address and share a secret. These
     * are {@code troupe.node.rank}, {@code size}, {@code seed} and {@code secret}, {@code secret-file} or the variable
     * {@code TROUPE_SECRET}. Rank 0 listens at the seed until all have come, and they may come in any order.
     */
    public static Communicator connect(Config config) {
        return communicatorOf(NODES.connect(config));
    }

    private static Communicator communicatorOf(LaunchedRank rank) {
        return Communicator.of(rank.world(), rank::linger);
    }

    /**
     * Runs {@code body} once for each of {@code ranks} ranks, on a cluster that lasts for this call. Tests that run
     * many bodies should share a {@link LocalCluster}, whose {@link LocalCluster#run run} says what is thrown.
     */
    public static void local(int ranks, LocalCluster.Body body) {
        try (LocalCluster cluster = LocalCluster.start(ranks)) {
            cluster.run(ranks, body);
        }
    }

    /**
     * Troupe on a node of an Akka cluster. The first call checks the settings and opens the port for links.
     *
     * @throws ConfigException if a setting is unknown or has a bad value
     * @throws TroupeException if the port cannot be opened
     * @throws IllegalStateException if the system's provider is not {@code cluster}
     */
    public static Troupe get(ActorSystem<?> system) {
        return ID.apply(system);
    }

    /**
     * Joins the world of this name, without blocking. It forms when {@code size} members of the cluster have joined.
     * Ranks that no member claims go to the others in order of host and port. If more members join, the first to come
     * are taken, and the rest wait for the name to be free.
     *
     * <p>Close the communicator to leave the world. The name can then be joined again, which makes a new world. Cancelling
     * the stage leaves the join, and the other members go on waiting. If the world has just formed, this rank closes it.
     *
     * @return a stage that completes on none of the system's dispatchers. It fails with a {@link TroupeException} after
     *     {@code troupe.join-timeout}, or if the members disagree on the size or a shared setting; and with an {@link
     *     IllegalStateException} if this node is still joining that name.
     * @throws IllegalArgumentException unless the name has 1 to 200 characters and the size is from 1 to 2^20
     */
    public CompletionStage<Communicator> join(String name, int size) {
        return join(new JoinRequest(name, size, OptionalInt.empty()));
    }

    /**
     * As {@link #join(String, int)}, claiming a rank from 0 to {@code size - 1}. The stage fails if another member claimed
     * it first.
     */
    public CompletionStage<Communicator> join(String name, int size, int rank) {
        return join(new JoinRequest(name, size, OptionalInt.of(rank)));
    }

    private CompletionStage<Communicator> join(JoinRequest request) {
        CompletableFuture<JoinedWorld> joining = node.join(request);
        return Stages.cancellable(
                joining.whenCompleteAsync((world, failure) -> {}, Troupe::onNewThread)
                        .thenApply(world -> Communicator.of(world, () -> {})),
                () -> joining.cancel(false),
                Communicator::close);
    }

    /**
     * Joins the {@link ElasticLoop} of this name, without blocking. If it is running, the stage completes with its step, and with its
     * state in {@code state}. If no node of the cluster has known it, it begins when {@code size} members have joined. A name serves
     * one loop: after that has ended, a join fails unless it has a checkpoint to resume from. Cancelling the stage leaves the loop.
     *
     * @param size with 0, this member never begins the loop
     * @return a stage that completes on none of the system's dispatchers, and fails as {@link ElasticLoop#join} throws
     * @throws IllegalArgumentException unless the name has 1 to 200 characters, the size is from 0 to 256, and there is some
     *     state, all of it writable
     */
    public CompletionStage<ElasticLoop> joinLoop(String name, int size, ElasticLoop.Options options, Data... state) {
        LoopSpec spec = options.spec(name, size, /* fixed= */ false, new LoopState(List.of(state)), LoopSpec.NO_SEEDS);
        LoopHost host = node.loopHost();
        CompletableFuture<ElasticLoop> made = CompletableFuture.supplyAsync(
                () -> new ElasticLoop(new LoopMember(host, spec), host, () -> {}),
                host.environment().progress().callbacks());
        return Stages.cancellable(
                made.thenApplyAsync(ElasticLoop::joined, Troupe::onNewThread),
                () -> {
                    var unused = made.thenAccept(ElasticLoop::closeAsync);
                },
                ElasticLoop::closeAsync);
    }

    Node node() {
        return node;
    }

    /** What follows a join may well be the whole job, so it gets a thread that it can block. */
    private static void onNewThread(Runnable task) {
        Thread thread = new Thread(task, "troupe-joined");
        thread.setDaemon(true);
        thread.start();
    }

    static void checkSettings(Config config, ClassLoader loader) {
        KnownKeys.check(config, loader);
        Planner.from(config);
        ObjectSettings.from(config);
    }

    static Launcher launcher(Config config) {
        String name = config.getString(LAUNCHER);
        if (name.isEmpty()) {
            return new Launcher() {};
        }
        try {
            return Class.forName(name, true, Thread.currentThread().getContextClassLoader())
                    .asSubclass(Launcher.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new ConfigException.BadValue(LAUNCHER, "cannot make a Launcher of " + name + ": " + e, e);
        }
    }
}
