package io.troupe.runtime.internal.join;

import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The candidates for one name, in the order they came. A candidate counts for as long as it keeps applying. */
public final class Applications {
    private static final long EXPIRY_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int MOST_LISTED = 16;

    private final Map<NodeId, Candidate> current = new LinkedHashMap<>();
    private final Map<NodeId, Long> heardNanos = new HashMap<>();
    private final Map<Integer, Candidate> claims = new HashMap<>();
    private final Map<NodeId, Candidate> dropped = new LinkedHashMap<>();
    private @Nullable String headCount;

    Collection<Candidate> all() {
        return current.values();
    }

    boolean has(NodeId node) {
        return current.containsKey(node);
    }

    boolean has(Candidate candidate) {
        Candidate known = current.get(candidate.node());
        return known != null && known.ticket() == candidate.ticket();
    }

    /** Returns the candidate that claimed its rank first, if there is one, and then does not add it. */
    Optional<Candidate> add(Candidate candidate, long nowNanos) {
        if (!has(candidate)) {
            remove(candidate.node());
            Candidate earlier =
                    candidate.rank() == Candidate.ANY_RANK ? null : claims.putIfAbsent(candidate.rank(), candidate);
            if (earlier != null) {
                return Optional.of(earlier);
            }
            current.put(candidate.node(), candidate);
            dropped.remove(candidate.node());
            headCount = null;
        }
        heardNanos.put(candidate.node(), nowNanos);
        return Optional.empty();
    }

    @Nullable
    Candidate remove(NodeId node) {
        Candidate candidate = current.remove(node);
        if (candidate != null) {
            heardNanos.remove(node);
            claims.remove(candidate.rank());
            headCount = null;
        }
        return candidate;
    }

    void clear() {
        dropped.clear();
        headCount = null;
    }

    /** Removes the candidates that have given up, and keeps the latest for the report. */
    void drop(Predicate<Candidate> gaveUp) {
        all().stream().filter(gaveUp).toList().forEach(candidate -> {
            remove(candidate.node());
            dropped.put(candidate.node(), candidate);
            if (dropped.size() > MOST_LISTED) {
                dropped.remove(dropped.keySet().iterator().next());
            }
        });
    }

    boolean hasExpired(Candidate candidate, long nowNanos) {
        return nowNanos - heardNanos.getOrDefault(candidate.node(), nowNanos) > EXPIRY_NANOS;
    }

    /** The first {@code size} to come, in rank order: those that claim a rank have it, and the rest go by address. */
    List<Candidate> assignRanks(int size) {
        Candidate[] ranks = new Candidate[size];
        List<Candidate> first = all().stream().limit(size).toList();
        first.stream()
                .filter(candidate -> candidate.rank() != Candidate.ANY_RANK)
                .forEach(candidate -> ranks[candidate.rank()] = candidate);
        Iterator<Candidate> others = first.stream()
                .filter(candidate -> candidate.rank() == Candidate.ANY_RANK)
                .sorted(Comparator.comparing(Candidate::node))
                .iterator();
        return Stream.of(ranks)
                .map(claimed -> claimed == null ? others.next() : claimed)
                .toList();
    }

    /** Says who came and who did not. */
    String headCount(int size) {
        if (headCount == null) {
            headCount = headCount(all(), dropped.values(), size);
        }
        return headCount;
    }

    static String headCount(Collection<Candidate> present, Collection<Candidate> dropped, int size) {
        List<Candidate> came = Stream.concat(present.stream(), dropped.stream()).toList();
        String text = came.size() + " of " + size + " members came ("
                + listed(came.stream().map(Candidate::node).sorted().toList()) + ")";
        int missing = size - came.size();
        if (missing > 0) {
            text += "; " + missing + (missing == 1 ? " is" : " are") + " missing" + missingRanks(came, size);
        }
        if (!dropped.isEmpty()) {
            return text + "; " + listed(dropped.stream().map(Candidate::node).toList())
                    + " then gave up or could not be reached";
        }
        return missing > 0 ? text : text + "; they did not all answer in time";
    }

    private static String missingRanks(List<Candidate> came, int size) {
        Set<Integer> claimed = came.stream().map(Candidate::rank).collect(Collectors.toSet());
        if (claimed.contains(Candidate.ANY_RANK)) {
            return "";
        }
        List<Integer> free = IntStream.range(0, size)
                .filter(rank -> !claimed.contains(rank))
                .boxed()
                .toList();
        return (free.size() == 1 ? " (rank " : " (ranks ") + listed(free) + ")";
    }

    /** The first few, and how many more there are. */
    public static String listed(Collection<?> items) {
        String first = items.stream().limit(MOST_LISTED).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() <= MOST_LISTED ? first : first + " and " + (items.size() - MOST_LISTED) + " more";
    }
}
