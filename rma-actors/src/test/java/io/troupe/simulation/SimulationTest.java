package io.troupe.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void everyInvariantHoldsUnderFaults() {
        assertPasses(0, 399, 0);
    }

    static void assertPasses(long first, long last, int ranks) {
        StringBuilder histories = new StringBuilder();
        Simulation.Result result = Simulation.run(
                first, last, ranks, false, text -> histories.append(text).append('\n'));
        assertThat(result.failures()).as(histories::toString).isEmpty();
    }
}
