package io.troupe.runtime.internal.cluster.protocol;

import java.util.List;

/**
 * A world that would form if all its candidates promised.
 *
 * @param world its id, never proposed again
 * @param nonce what its secret is derived from
 * @param tickets in rank order
 */
public record Proposal(long world, String nonce, List<Long> tickets) {
    public Proposal {
        tickets = List.copyOf(tickets);
    }

    @Override
    public String toString() {
        return "proposal " + world + " of " + tickets;
    }
}
