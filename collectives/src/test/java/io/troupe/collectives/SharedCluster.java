package io.troupe.collectives;

/** One cluster for all the tests of a JVM, started on first use. A test that harms a node must start its own. */
public final class SharedCluster {
    public static final int NODES = 9;

    private static final LocalCluster CLUSTER = LocalCluster.start(NODES);

    private SharedCluster() {}

    public static LocalCluster get() {
        return CLUSTER;
    }

    public static void run(int ranks, LocalCluster.Body body) {
        CLUSTER.run(ranks, body);
    }
}
