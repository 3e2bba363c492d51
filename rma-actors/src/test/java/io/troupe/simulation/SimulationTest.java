package io.troupe.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void everyInvariantHoldsUnderFaults() {
        assertPasses(0, 399, 0);
    }

    @Test
    void anElasticLoopGetsTheSameStatesUnderFaults() {
        assertThat(LoopRun.STATES).startsWith(0, 66, 2256, 70290).endsWith(744365555);
        assertPasses(0, 39, LoopRun::new);
    }

    @Test
    void aMemberThatIsAboutToLeaveDoesNotWaitForASilentOne() {
        assertPasses(9865, 9865, LoopRun::new);
    }

    static void assertPasses(long first, long last, int ranks) {
        assertPasses(first, last, seed -> new Run(seed, ranks));
    }

    private static void assertPasses(long first, long last, LongFunction<Scenario> scenarios) {
        StringBuilder histories = new StringBuilder();
        Simulation.Result result = Simulation.run(
                first, last, scenarios, false, text -> histories.append(text).append('\n'));
        assertThat(result.failures()).as(histories::toString).isEmpty();
    }
}
