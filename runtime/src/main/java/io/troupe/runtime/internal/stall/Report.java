package io.troupe.runtime.internal.stall;

import io.troupe.runtime.internal.protocol.Roster;
import io.troupe.runtime.internal.protocol.Snapshot;
import io.troupe.runtime.internal.protocol.Snapshot.CollectiveId;
import io.troupe.runtime.internal.protocol.Snapshot.Wait;
import io.troupe.runtime.internal.rank.Members;
import io.troupe.runtime.internal.settings.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the ranks' snapshots into words, in a bounded number of lines. Ranks are numbered as in the world. */
final class Report {
    private static final int MAX_LINES = 8;
    private static final int MAX_RANGES = 12;

    private final Roster roster;
    private final int self;
    private final Observation own;
    private final Map<Integer, Snapshot> ranks;

    private final WaitGraph graph;
    private final List<String> lines = new ArrayList<>();

    /** @param ranks the snapshots of all that answered, this one too */
    Report(Roster roster, int self, Observation own, Map<Integer, Snapshot> ranks) {
        this.roster = roster;
        this.self = self;
        this.own = own;
        this.ranks = ranks;

        this.graph = new WaitGraph(ranks);
    }

    /** Why one of this rank's calls is waiting. */
    String onStall(Wait stalled, long leastAgeNanos) {
        lines.add(stalled.call() + " has waited " + seconds(stalled.ageNanos()) + " on rank " + self + site(stalled)
                + ".");
        addCycle(leastAgeNanos);
        Members members = own.members().get(stalled.context());
        List<Integer> inside = List.of();
        List<Integer> missing = graph.needs(self, stalled);
        if (stalled.isCollective() && members != null) {
            List<Integer> others =
                    members.worldRanks().filter(rank -> rank != self).boxed().toList();
            inside = others.stream().filter(rank -> graph.isIn(rank, stalled)).toList();
            missing = others.stream()
                    .filter(rank -> !graph.isIn(rank, stalled) && !hasEntered(rank, stalled))
                    .toList();
        }
        List<Integer> direct = missing;
        addEach(withThoseTheyNeed(missing, inside), rank -> {
            if (!ranks.containsKey(rank)) {
                return " " + silence(rank);
            } else if (!direct.contains(rank)) {
                return " " + activity(rank);
            } else if (stalled.isCollective() && !isMute(rank)) {
                return " has not entered it: it " + activity(rank);
            }
            return (stalled.resource().isEmpty() ? " " : " holds the " + stalled.resource() + ": it ") + activity(rank);
        });
        if (!inside.isEmpty()) {
            lines.add(plural(inside) + " waiting in it too.");
        }
        return String.join("\n  ", lines);
    }

    /** Where every rank is. */
    String onWorld(long leastAgeNanos) {
        lines.add("The " + roster + ", as rank " + self + " sees it:");
        addCycle(leastAgeNanos);
        Map<CollectiveId, List<Integer>> byCollective = new LinkedHashMap<>();
        Map<CollectiveId, String> calls = new HashMap<>();
        List<Integer> rest = new ArrayList<>();
        for (int rank = 0; rank < roster.size(); rank++) {
            Wait collective = Optional.ofNullable(ranks.get(rank))
                    .flatMap(Snapshot::awaited)
                    .filter(wait -> wait.isCollective())
                    .orElse(null);
            if (collective != null && (byCollective.size() < MAX_LINES || byCollective.containsKey(collective.id()))) {
                byCollective
                        .computeIfAbsent(collective.id(), id -> new ArrayList<>())
                        .add(rank);
                calls.put(collective.id(), collective.call());
            } else {
                rest.add(rank);
            }
        }
        rest.sort(Comparator.comparing(ranks::containsKey));
        addEach(rest, rank -> " " + (ranks.containsKey(rank) ? activity(rank) : silence(rank)));
        byCollective.forEach(
                (collective, inside) -> lines.add(plural(inside) + " waiting in " + calls.get(collective) + "."));
        return String.join("\n  ", lines);
    }

    private List<Integer> withThoseTheyNeed(List<Integer> missing, List<Integer> inside) {
        List<Integer> all = new ArrayList<>(missing);
        for (int i = 0; i < all.size() && i < MAX_LINES; i++) {
            int rank = all.get(i);
            Stream.ofNullable(ranks.get(rank))
                    .flatMap(snapshot -> snapshot.awaited().stream())
                    .flatMap(wait -> graph.needs(rank, wait).stream())
                    .filter(next -> next != self && !inside.contains(next) && !all.contains(next))
                    .forEach(all::add);
        }
        // Those that are not themselves waiting are the likely cause.
        all.sort(Comparator.comparing((Integer rank) -> Optional.ofNullable(ranks.get(rank))
                        .flatMap(Snapshot::awaited)
                        .isPresent())
                .thenComparing(ranks::containsKey));
        return all;
    }

    private void addEach(List<Integer> shown, IntFunction<String> predicate) {
        shown.stream()
                .limit(MAX_LINES)
                .forEach(rank ->
                        lines.add("Rank " + rank + " (" + roster.addressOf(rank) + ")" + predicate.apply(rank) + "."));
        if (shown.size() > MAX_LINES) {
            lines.add(plural(shown.subList(MAX_LINES, shown.size())) + " not shown.");
        }
    }

    private void addCycle(long leastAgeNanos) {
        List<WaitGraph.Edge> cycle = graph.cycle(leastAgeNanos);
        if (!cycle.isEmpty()) {
            String steps = cycle.stream()
                    .limit(MAX_LINES)
                    .map(edge -> "rank " + edge.rank() + " waits for rank " + edge.next() + " in "
                            + edge.call().name())
                    .collect(Collectors.joining("; "));
            String more = cycle.size() > MAX_LINES ? "; and so on, through " + cycle.size() + " ranks" : "";
            lines.add("Deadlock: " + steps + more + ".");
        }
    }

    private boolean hasEntered(int rank, Wait collective) {
        return Optional.ofNullable(ranks.get(rank))
                .flatMap(snapshot -> snapshot.positionIn(collective.id()))
                .filter(Snapshot.Position::entered)
                .isPresent();
    }

    /** Whether it could not look at its calls. */
    private boolean isMute(int rank) {
        Snapshot snapshot = Objects.requireNonNull(ranks.get(rank));
        return !snapshot.aside().isEmpty() && snapshot.equals(Snapshot.only(snapshot.aside()));
    }

    private String silence(int rank) {
        return own.silences().getOrDefault(rank, "does not answer: its process may be paused or cut off");
    }

    private String activity(int rank) {
        Snapshot snapshot = Objects.requireNonNull(ranks.get(rank));
        String now = snapshot.awaited()
                .map(wait -> "has waited " + seconds(wait.ageNanos()) + " in " + wait.call() + site(wait))
                .orElse(snapshot.aside().isEmpty() ? "is running user code" : snapshot.aside());
        String pending = snapshot.waits().stream()
                .filter(wait -> wait.hold() == Snapshot.Hold.BACKGROUND && !wait.any())
                .findFirst()
                .map(wait -> ", with " + wait.call() + " in progress" + site(wait))
                .orElse("");
        if (snapshot.finished().isEmpty()) {
            return now + pending;
        }
        Snapshot.Finished last = snapshot.finished().get(0);
        String before = snapshot.finished().stream()
                .skip(1)
                .map(call -> call.name() + (call.channel().equals(last.channel()) ? "" : on(call)))
                .collect(Collectors.joining(", "));
        return now + pending + ".\n    It finished " + last.name() + on(last) + " " + seconds(last.agoNanos()) + " ago"
                + (before.isEmpty() ? "" : ", and before that " + before);
    }

    private static String on(Snapshot.Finished call) {
        return " on \"" + call.channel() + "\"";
    }

    private static String site(Wait wait) {
        return wait.site().isEmpty() ? "" : ", " + wait.site();
    }

    private static String seconds(long nanos) {
        return Keys.seconds(Duration.ofMillis(Math.round(nanos / 1e8) * 100));
    }

    /** Such as "Rank 1 is" or "Ranks 1, 3-6 and 9 are". */
    static String plural(List<Integer> ranks) {
        int[] sorted = ranks.stream().mapToInt(Integer::intValue).sorted().toArray();
        List<String> ranges = new ArrayList<>();
        int first = 0;
        while (first < sorted.length && ranges.size() < MAX_RANGES) {
            int last = first;
            while (last + 1 < sorted.length && sorted[last + 1] == sorted[last] + 1) {
                last++;
            }
            boolean run = last - first >= 2;
            ranges.add(run ? sorted[first] + "-" + sorted[last] : Integer.toString(sorted[first]));
            first = run ? last + 1 : first + 1;
        }
        if (first < sorted.length) {
            ranges.add(sorted.length - first + " more");
        }
        String last = ranges.remove(ranges.size() - 1);
        String list = ranges.isEmpty() ? last : String.join(", ", ranges) + " and " + last;
        return sorted.length == 1 ? "Rank " + list + " is" : "Ranks " + list + " are";
    }
}
