package io.troupe.runtime.internal.protocol;

import java.util.List;

/**
 * One call of {@code join} on one node.
 *
 * @param ticket random, so that a later call on the same node is another candidate
 * @param rank the rank it asks for, or {@link #ANY_RANK}
 * @param waitsForName whether it waits, rather than fails, while a world of its name is open without it
 * @param terms what must be equal on all ranks
 */
public record Candidate(Member member, long ticket, int size, int rank, boolean waitsForName, List<Term> terms) {
    public static final int ANY_RANK = -1;

    /** A call's signature has 20 bits for its root. */
    public static final int MAX_SIZE = 1 << 20;

    public Candidate {
        if (size < 1 || size > MAX_SIZE || rank < ANY_RANK || rank >= size) {
            throw new IllegalArgumentException("no candidate can ask for rank " + rank + " of " + size);
        }
        terms = List.copyOf(terms);
    }

    /** A member of a loop, which has no size or rank to agree on. */
    public static Candidate of(Member member, List<Term> terms) {
        return new Candidate(member, 0, 1, ANY_RANK, true, terms);
    }

    public NodeId node() {
        return member.node();
    }

    public record Term(String key, String value) {}
}
