package io.troupe.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeterminismTest {
    @Test
    void aSeedDecidesEveryEvent() {
        assertThat(digest(1000, 1019)).isEqualTo(digest(1000, 1019));
        assertThat(digest(1000, 1000)).isNotEqualTo(digest(1001, 1001));
    }

    private static long digest(long first, long last) {
        return Simulation.run(first, last, seed -> new Run(seed, 0), false, line -> {})
                .digest();
    }
}
