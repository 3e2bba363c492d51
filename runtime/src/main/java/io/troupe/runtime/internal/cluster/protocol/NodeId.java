package io.troupe.runtime.internal.cluster.protocol;

import java.util.Comparator;

/** One incarnation of a cluster node. The order is the one that unclaimed ranks follow. */
public record NodeId(String host, int port, long uid) implements Comparable<NodeId> {
    private static final Comparator<NodeId> ORDER =
            Comparator.comparing(NodeId::host).thenComparingInt(NodeId::port).thenComparingLong(NodeId::uid);

    @Override
    public int compareTo(NodeId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
