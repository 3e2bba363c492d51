package io.troupe.runtime.internal.cluster;

import akka.cluster.ClusterEvent;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.UniqueAddress;
import io.troupe.runtime.internal.cluster.join.ClusterView;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import java.util.HashSet;
import java.util.Set;

/** Folds Akka's cluster events into a {@link ClusterView}. */
final class Membership {
    private final Set<NodeId> members = new HashSet<>();
    private final Set<NodeId> unreachable = new HashSet<>();

    static NodeId idOf(UniqueAddress node) {
        return new NodeId(
                node.address().getHost().orElseThrow(), node.address().getPort().orElseThrow(), node.longUid());
    }

    /** What became of a member that has dropped out, to follow "its node" or "this node". */
    static String fateOf(Member member) {
        if (member.status().equals(MemberStatus.exiting())) {
            return "left the cluster";
        }
        return member.status().equals(MemberStatus.down()) ? "was downed" : "was removed from the cluster";
    }

    void onSnapshot(ClusterEvent.CurrentClusterState state) {
        state.getMembers().forEach(this::onMember);
        state.getUnreachable().forEach(member -> onReachability(member, false));
    }

    void onMember(Member member) {
        NodeId node = idOf(member.uniqueAddress());
        MemberStatus status = member.status();
        if (status.equals(MemberStatus.exiting())
                || status.equals(MemberStatus.down())
                || status.equals(MemberStatus.removed())) {
            members.remove(node);
            unreachable.remove(node);
        } else {
            members.add(node);
        }
    }

    void onReachability(Member member, boolean reachable) {
        NodeId node = idOf(member.uniqueAddress());
        if (reachable) {
            unreachable.remove(node);
        } else if (members.contains(node)) {
            unreachable.add(node);
        }
    }

    ClusterView view() {
        return new ClusterView(members, unreachable);
    }
}
