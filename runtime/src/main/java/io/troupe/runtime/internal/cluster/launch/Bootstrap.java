package io.troupe.runtime.internal.cluster.launch;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.Node;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.join.Terms;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.request.Stages;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a launched process from nothing to a rank: its own ActorSystem, the job's cluster, then the job's world. */
public final class Bootstrap {
    private final Function<ActorSystem<?>, Node> nodeOf;

    /** Set while a join is under way, and for good once one has succeeded. It guards {@link #waiting}. */
    private final AtomicBoolean taken = new AtomicBoolean();

    /** The node of a join that timed out. Other ranks may be waiting in its cluster, so the next try uses it. */
    private @Nullable LaunchedNode waiting;

    /** @param nodeOf gives Troupe on a system, and starts it the first time */
    public Bootstrap(Function<ActorSystem<?>, Node> nodeOf) {
        this.nodeOf = nodeOf;
    }

    /**
     * Blocks until every rank has joined. After a failure it may be called again.
     *
     * @param onStarted told of each new system once it listens; it may answer with the seed's HOST:PORT
     * @throws IllegalStateException if another call is under way, or has succeeded
     */
    public LaunchedRank join(
            NodeSettings settings, Config given, Function<ActorSystem<?>, Optional<String>> onStarted) {
        Config root = CrowdSettings.forNode(settings, Runtime.getRuntime().availableProcessors(), given);
        Attempt attempt = new Attempt(settings, Settings.from(root).joinTimeout(), System.nanoTime());
        if (taken.getAndSet(true)) {
            throw new IllegalStateException("Troupe.init() was called before; a launched process is one rank, once");
        }
        LaunchedNode node = null;
        try {
            node = takeWaitingNode(settings, root);
            if (node == null) {
                node = new LaunchedNode(settings, root);
                // Before any other node can ask whether this one runs Troupe.
                var unused = nodeOf.apply(node.system());
                attempt.joinCluster(node, onStarted);
            }
            return LaunchedRank.ofProcess(node.system(), attempt.joinWorld(node, nodeOf.apply(node.system())));
        } catch (RuntimeException | Error failure) {
            if (node != null && isTimeout(failure) && node.canServe(settings, root)) {
                waiting = node;
            } else if (node != null) {
                node.stop();
            }
            taken.set(false);
            throw failure;
        }
    }

    private @Nullable LaunchedNode takeWaitingNode(NodeSettings settings, Config root) {
        LaunchedNode node = waiting;
        waiting = null;
        if (node != null && !node.canServe(settings, root)) {
            node.stop();
            return null;
        }
        return node;
    }

    private static boolean isTimeout(Throwable failure) {
        return failure instanceof TroupeException known && known.reason() == Reason.TIMEOUT;
    }

    /** The steps of one try, which share its time limit. */
    private record Attempt(NodeSettings settings, Duration timeout, long startedNanos) {
        void joinCluster(LaunchedNode node, Function<ActorSystem<?>, Optional<String>> onStarted) {
            if (settings.rank() == 0) {
                node.formCluster();
            }
            Optional<String> announced = onStarted.apply(node.system());
            if (settings.rank() != 0) {
                Seed seed = seed(announced);
                awaitListening(seed);
                node.joinCluster(seed);
            }
        }

        JoinedWorld joinWorld(LaunchedNode node, Node troupe) {
            try {
                return Stages.await(troupe.join(request()), "joining \"" + settings.name() + "\"");
            } catch (TroupeException failure) {
                Optional<String> seed = node.unansweredSeed();
                if (isTimeout(failure) && seed.isPresent()) {
                    throw timedOut("the seed " + seed.get() + " listens but did not admit this node; check"
                            + " that both have the same secret and TLS settings, that rank 0 advertises exactly that"
                            + " address, and that it can reach "
                            + node.system().address().hostPort()
                            + " (-Dakka.loglevel=INFO shows more)");
                }
                throw failure;
            }
        }

        private Seed seed(Optional<String> announced) {
            return announced
                    .map(text -> Seed.parse(text)
                            .orElseThrow(
                                    () -> failure(Reason.OTHER, "the launcher's seed " + text + " is not HOST:PORT")))
                    .or(settings::seed)
                    .orElseThrow(() -> failure(Reason.OTHER, "troupe.node.seed is not set"));
        }

        private void awaitListening(Seed seed) {
            InetAddress reached;
            try {
                reached = seed.awaitListening(timeout.minus(spent()));
            } catch (IOException last) {
                throw timedOut(
                        "rank 0 is missing: its address, the seed " + seed + ", cannot be reached (" + last + ")");
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw failure(Reason.INTERRUPTED, "interrupted while waiting for the seed " + seed);
            }
            if (Terms.isLoopback(settings.advertisedHost()) && !reached.isLoopbackAddress()) {
                throw failure(
                        Reason.MISMATCH,
                        "it advertises the loopback address " + settings.advertisedHost() + ", which the seed " + seed
                                + " cannot reach from another host; set troupe.node.advertised-host");
            }
        }

        private JoinRequest request() {
            return new JoinRequest(
                    settings.name(),
                    settings.size(),
                    OptionalInt.of(settings.rank()),
                    /* waitsForName= */ false,
                    spent(),
                    Optional.empty());
        }

        private TroupeException timedOut(String why) {
            return failure(Reason.TIMEOUT, "after " + Keys.seconds(timeout) + " (troupe.join-timeout), " + why);
        }

        private TroupeException failure(Reason reason, String why) {
            return request().failure(reason, why);
        }

        private Duration spent() {
            return Duration.ofNanos(System.nanoTime() - startedNanos);
        }
    }
}
