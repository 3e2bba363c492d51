package io.troupe.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeWorldTest {
    @Test
    void aLargeWorldPasses() {
        SimulationTest.assertPasses(0, 2, 40);
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 512})
    void joiningAndClosingCostEachRankAFewMessages(int ranks) {
        JoinCosts costs = JoinCosts.at(ranks);
        assertThat(costs.controlMessages()).isBetween(4L * (ranks - 1), 10L * ranks);
        assertThat(costs.contacts()).isEqualTo(1);
        assertThat(costs.links()).isEqualTo(ranks - 1);
        assertThat(costs.writes()).isLessThan(12L * ranks);
        assertThat(costs.signals()).isLessThan(12L * costs.links());
    }
}
