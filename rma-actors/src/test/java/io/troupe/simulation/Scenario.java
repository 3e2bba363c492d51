package io.troupe.simulation;

/** One seed's run. */
interface Scenario {

    SimulatedCluster cluster();

    /** Throws {@link AssertionError} if an invariant is broken. */
    void execute();

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
