package io.troupe.runtime.internal.cluster;

import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which peers a node with no cluster watches, and what it makes of their silence. In each world it watches the ranks
 * that follow its own, as far as the second that answers, and those that it suspects. So every rank is watched, at a
 * cost that does not grow with the world. It has no thread, socket or clock: silence is counted in heartbeats, so a
 * pause of this node is not held against others.
 */
final class PeerLiveness {
    static final int MISSES_UNTIL_UNREACHABLE = 5;
    private static final int NEIGHBOURS = 2;

    private final NodeId self;

    /** The peers in each world, from the next rank round to the previous. */
    private final Map<Long, List<NodeId>> rings = new HashMap<>();

    private final Map<NodeId, Integer> unanswered = new HashMap<>();
    private final Set<NodeId> suspects = new HashSet<>();
    private final Set<NodeId> ended = new HashSet<>();

    PeerLiveness(NodeId self) {
        this.self = self;
    }

    boolean isIdle() {
        return rings.isEmpty();
    }

    void onWorldOpened(long world, List<NodeId> ranks) {
        List<NodeId> ring = new ArrayList<>(ranks);
        Collections.rotate(ring, -ranks.indexOf(self));
        ring.remove(self);
        rings.put(world, ring);
    }

    void onWorldEnded(long world) {
        rings.remove(world);
        Stream.of(unanswered.keySet(), suspects, ended).forEach(nodes -> nodes.removeIf(node -> !isPeer(node)));
    }

    /** Returns whether there is anything to find out about the node. */
    boolean onSuspected(NodeId node) {
        boolean open = isPeer(node) && !ended.contains(node);
        if (open) {
            suspects.add(node);
        }
        return open;
    }

    /** Whom to send a heartbeat now. Each counts as unanswered from here on. */
    Set<NodeId> nextHeartbeats() {
        Set<NodeId> watched = new HashSet<>(suspects);
        watched.addAll(unanswered.keySet());
        for (List<NodeId> ring : rings.values()) {
            ring.stream()
                    .filter(node -> !ended.contains(node) && !isUnreachable(node))
                    .limit(NEIGHBOURS)
                    .forEach(watched::add);
        }
        watched.forEach(node -> unanswered.merge(node, 1, Integer::sum));
        return watched;
    }

    /** Those that have not answered the last heartbeat. */
    Set<NodeId> silent() {
        return Set.copyOf(unanswered.keySet());
    }

    void onAnswer(long uid) {
        unanswered.keySet().removeIf(node -> node.uid() == uid);
        suspects.removeIf(node -> node.uid() == uid);
    }

    /** Its process is certain to be gone. */
    void onEnded(NodeId node) {
        unanswered.remove(node);
        suspects.remove(node);
        if (isPeer(node)) {
            ended.add(node);
        }
    }

    /** It lists no member but this node, so that a join asks nothing of the peers in other worlds. */
    ClusterView view() {
        return new ClusterView(
                List.of(self),
                unanswered.keySet().stream().filter(this::isUnreachable).collect(Collectors.toSet()),
                ended.stream().collect(Collectors.toMap(node -> node, node -> "has ended")));
    }

    private boolean isUnreachable(NodeId node) {
        return unanswered.getOrDefault(node, 0) > MISSES_UNTIL_UNREACHABLE;
    }

    private boolean isPeer(NodeId node) {
        return rings.values().stream().anyMatch(ring -> ring.contains(node));
    }
}
