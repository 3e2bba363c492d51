package io.troupe.runtime.internal.cluster.join;

import io.troupe.runtime.internal.cluster.protocol.Candidate;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one join has heard from the other nodes. What a node says counts only while it is a member. */
final class Attendance {
    private static final int MOST_LISTED = 16;

    private final Candidate self;
    private final Map<NodeId, Standing> standings = new LinkedHashMap<>();
    private final Map<NodeId, Candidate> everCame = new TreeMap<>();
    private final Map<NodeId, String> disagreements = new TreeMap<>();
    private ClusterView view;

    Attendance(Candidate self, ClusterView view) {
        this.self = self;
        this.view = view;
        everCame.put(self.node(), self);
    }

    void heard(NodeId from, Standing standing) {
        standings.put(from, standing);
        if (standing instanceof Standing.Joining joining) {
            everCame.put(from, joining.candidate());
        }
        disagreements.remove(from);
        if (standing instanceof Standing.Seeking seeking) {
            Terms.disagreement(self, seeking.candidate()).ifPresent(reason -> disagreements.put(from, reason));
        }
    }

    /** Why this node and some seeking member cannot be in one world. */
    Optional<String> disagreement() {
        return disagreements.entrySet().stream()
                .filter(entry -> view.reaches(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    void see(ClusterView changed) {
        view = changed;
    }

    ClusterView view() {
        return view;
    }

    Standing of(NodeId node) {
        Standing standing = standings.get(node);
        return standing != null && view.members().contains(node) ? standing : new Standing.Absent();
    }

    /** The standings of one kind, among the members that can be reached. */
    <S extends Standing> Stream<S> all(Class<S> kind) {
        return nodes(kind).map(node -> kind.cast(of(node)));
    }

    Stream<NodeId> nodes(Class<? extends Standing> kind) {
        return standings.entrySet().stream()
                .filter(entry -> kind.isInstance(entry.getValue()) && view.reaches(entry.getKey()))
                .map(Map.Entry::getKey);
    }

    /** Those to tell of a change, including any that gossip has not shown us yet. */
    List<NodeId> interested() {
        return standings.entrySet().stream()
                .filter(entry -> entry.getValue() instanceof Standing.Joining)
                .map(Map.Entry::getKey)
                .toList();
    }

    List<NodeId> otherMembers() {
        return view.members().stream()
                .filter(node -> view.reaches(node) && !node.equals(self.node()))
                .sorted()
                .toList();
    }

    boolean allAnswered() {
        return view.members().stream()
                .allMatch(node -> standings.containsKey(node) || node.equals(self.node()) || !view.reaches(node));
    }

    /** The candidates with these tickets, if every one is known. */
    Optional<List<Candidate>> candidates(List<Long> tickets) {
        Map<Long, Candidate> known = Stream.concat(
                        Stream.of(self), all(Standing.Joining.class).map(Standing.Joining::candidate))
                .collect(Collectors.toMap(Candidate::ticket, candidate -> candidate));
        return known.keySet().containsAll(tickets)
                ? Optional.of(tickets.stream().map(known::get).toList())
                : Optional.empty();
    }

    Optional<String> nameInUse() {
        List<NodeId> holders = nodes(Standing.Holding.class).sorted().toList();
        return holders.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "a world of that name has formed without this node and is still open on " + listed(holders));
    }

    /** Says who came and who did not. */
    String report() {
        if (!view.members().contains(self.node())) {
            // On a slow host the time can run out before even the seed has seen itself join.
            return headCount() + "; this node is not a member of a cluster yet (see akka.cluster.seed-nodes)";
        }
        return nameInUse().orElseGet(this::headCount);
    }

    private String headCount() {
        List<String> parts = new ArrayList<>();
        parts.add(everCame.size() + " of " + self.size() + " members came (" + listed(everCame.keySet()) + ")");
        int missing = self.size() - everCame.size();
        if (missing > 0) {
            parts.add(missing + (missing == 1 ? " is" : " are") + " missing" + missingRanks());
        }
        List<NodeId> dropped = everCame.keySet().stream()
                .filter(node -> !node.equals(self.node()))
                .filter(node -> !(view.reaches(node) && of(node) instanceof Standing.Joining))
                .toList();
        if (!dropped.isEmpty()) {
            parts.add(listed(dropped) + " then gave up or could not be reached");
        } else if (missing <= 0) {
            parts.add("they did not all answer in time");
        }
        return String.join("; ", parts);
    }

    private String missingRanks() {
        List<Integer> claimed = everCame.values().stream().map(Candidate::rank).toList();
        if (claimed.contains(Candidate.ANY_RANK)) {
            return "";
        }
        List<Integer> free = IntStream.range(0, self.size())
                .filter(rank -> !claimed.contains(rank))
                .boxed()
                .toList();
        return (free.size() == 1 ? " (rank " : " (ranks ") + listed(free) + ")";
    }

    private static String listed(Collection<?> items) {
        String first = items.stream().limit(MOST_LISTED).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() <= MOST_LISTED ? first : first + " and " + (items.size() - MOST_LISTED) + " more";
    }
}
