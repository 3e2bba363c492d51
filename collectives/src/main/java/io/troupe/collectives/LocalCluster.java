package io.troupe.collectives;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.cluster.launch.LocalNodes;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An Akka cluster on loopback inside this JVM, for tests. Starting one takes a second or more and a run takes
 * milliseconds, so share one among tests. Any thread may call, and runs may overlap.
 */
public final class LocalCluster implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final LocalNodes nodes;
    private final AtomicLong runs = new AtomicLong();
    private volatile boolean closed;

    /** What one rank does. It need not close its world. */
    @FunctionalInterface
    public interface Body {
        void run(Communicator world) throws Exception;
    }

    private LocalCluster(LocalNodes nodes) {
        this.nodes = nodes;
    }

    /**
     * Starts the nodes and waits until they have formed a cluster.
     *
     * @throws IllegalArgumentException unless there are from 1 to 64 nodes
     */
    public static LocalCluster start(int nodes) {
        return start(nodes, ConfigFactory.empty());
    }

    /** As {@link #start(int)}, with settings that override all others but the nodes' addresses and ports. */
    public static LocalCluster start(int nodes, Config config) {
        return new LocalCluster(LocalNodes.start(nodes, config, Troupe::get));
    }

    /** The number of nodes. */
    public int size() {
        return nodes.systems().size();
    }

    /** A node's system. Terminating it ends the node without leaving the cluster, much as a crash would. */
    public ActorSystem<?> system(int node) {
        if (node < 0 || node >= size()) {
            throw new IllegalArgumentException("node " + node + " is outside a cluster of " + size());
        }
        return nodes.systems().get(node);
    }

    /**
     * Forms a new world in which rank {@code r} is node {@code r}, runs the body on a thread for each rank, closes the
     * world, and returns when all have finished.
     *
     * <p>When a body throws, calls that need its rank fail, and ranks still running 5 s later are interrupted. This
     * method then throws the first failure that did not merely follow from another, with the rest suppressed. A
     * checked exception is the cause of a {@link TroupeException}.
     *
     * @throws IllegalArgumentException unless {@code ranks} is from 1 to {@link #size()}
     * @throws IllegalStateException if the cluster is closed
     */
    public void run(int ranks, Body body) {
        if (ranks < 1 || ranks > size()) {
            throw new IllegalArgumentException("this cluster runs from 1 to " + size() + " ranks, not " + ranks);
        }
        if (closed) {
            throw new IllegalStateException("this cluster is closed");
        }
        new LocalRun("local-" + runs.incrementAndGet(), nodes.systems().subList(0, ranks), GRACE, body).run();
    }

    /** Terminates the nodes and waits for them. Calls in progress fail. */
    @Override
    public void close() {
        closed = true;
        nodes.stop();
    }
}
