package io.troupe.runtime.internal.cluster.join;

import io.troupe.runtime.internal.cluster.protocol.Candidate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives ranks to candidates. The same candidates, in any order, get the same ranks. */
final class Casting {
    private Casting() {}

    /** The first {@code size} to come, in rank order: those that claim a rank have it, and the rest go by address. */
    static Optional<List<Candidate>> of(List<Candidate> candidates, int size) {
        if (candidates.size() < size) {
            return Optional.empty();
        }
        Map<Integer, Candidate> claims = new HashMap<>();
        List<Candidate> others = new ArrayList<>();
        for (Candidate candidate :
                candidates.stream().sorted(Candidate.FIRST_COME).toList()) {
            if (candidate.rank() == Candidate.ANY_RANK) {
                others.add(candidate);
            } else {
                claims.putIfAbsent(candidate.rank(), candidate);
            }
            if (claims.size() + others.size() == size) {
                others.sort(Comparator.comparing(Candidate::node));
                Iterator<Candidate> next = others.iterator();
                return Optional.of(IntStream.range(0, size)
                        .mapToObj(rank -> claims.computeIfAbsent(rank, free -> next.next()))
                        .toList());
            }
        }
        return Optional.empty();
    }
}
