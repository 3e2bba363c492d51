package io.troupe.samples.conformance;

import io.troupe.collectives.Communicator;

/** The calls of one vector, and what they must give. Each suite has its own kind; {@link Vector} chooses. */
interface Case {
    /**
     * Makes this rank's calls in every form. The communicator has exactly the case's ranks and is used for nothing
     * else. Throwing fails the case; close on the way out what was opened, so that no peer waits for this rank.
     */
    void replay(Communicator ranks, Findings findings);
}
