package io.troupe.runtime.internal.cluster.protocol;

import java.util.List;

/** Where one node stands on one name. It is a state, not an event, so the latest makes up for any that were lost. */
public sealed interface Standing {
    record Absent() implements Standing {}

    /** The standings of a node whose join is undecided. */
    sealed interface Joining extends Standing {
        Candidate candidate();
    }

    record Seeking(Candidate candidate) implements Joining {}

    record Proposing(Candidate candidate, Proposal proposal) implements Joining {}

    record Promised(Candidate candidate, long world) implements Joining {}

    /** The node is a rank of a world that is open and whole. */
    record Holding(long world) implements Standing {}

    /** The node found a disagreement, which ends the joins with these tickets too. */
    record Refused(String reason, List<Long> tickets) implements Standing {
        public Refused {
            tickets = List.copyOf(tickets);
        }
    }
}
