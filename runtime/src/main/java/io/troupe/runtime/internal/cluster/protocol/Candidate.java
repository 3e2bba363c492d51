package io.troupe.runtime.internal.cluster.protocol;

import io.troupe.runtime.internal.roster.Endpoint;
import java.util.Comparator;
import java.util.List;

/**
 * One call of {@code join} on one node.
 *
 * @param ticket random, so that a later call on the same node is another candidate
 * @param sinceMillis its node's clock at the call; it only decides who came first
 * @param rank the rank it asks for, or {@link #ANY_RANK}
 * @param terms what must be equal on all ranks
 */
public record Candidate(
        NodeId node, long ticket, long sinceMillis, int size, int rank, Endpoint endpoint, List<Term> terms) {
    public static final int ANY_RANK = -1;

    /** The tickets of this many ranks fit the smallest frame that Artery allows. */
    public static final int MAX_SIZE = 2048;

    public static final Comparator<Candidate> FIRST_COME =
            Comparator.comparingLong(Candidate::sinceMillis).thenComparing(Candidate::node);

    public Candidate {
        if (size < 1 || size > MAX_SIZE || rank < ANY_RANK || rank >= size) {
            throw new IllegalArgumentException("no candidate can ask for rank " + rank + " of " + size);
        }
        terms = List.copyOf(terms);
    }

    public boolean claimsSameRankAs(Candidate other) {
        return rank != ANY_RANK && rank == other.rank;
    }

    public record Term(String key, String value) {}
}
