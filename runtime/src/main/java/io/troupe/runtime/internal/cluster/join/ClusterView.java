package io.troupe.runtime.internal.cluster.join;

import io.troupe.runtime.internal.cluster.protocol.NodeId;
import java.util.Set;

/**
 * The cluster as one node sees it.
 *
 * @param members those not downed, exited or removed; one that has dropped out never comes back
 */
public record ClusterView(Set<NodeId> members, Set<NodeId> unreachable) {
    public ClusterView {
        members = Set.copyOf(members);
        unreachable = Set.copyOf(unreachable);
    }

    public boolean reaches(NodeId node) {
        return members.contains(node) && !unreachable.contains(node);
    }
}
