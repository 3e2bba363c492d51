package io.troupe.rma.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InFlightLimitTest {
    private static final int BYTES_IN_A_ROUND_TRIP_BETWEEN_ZONES = 1_250_000;

    @ParameterizedTest
    @ValueSource(ints = {2, 6, 48})
    void anOriginOnAnotherHostNeedNotWaitForAnswers(int ranks) {
        assertThat(InFlightLimit.bytes(false, ranks)).isGreaterThan(BYTES_IN_A_ROUND_TRIP_BETWEEN_ZONES);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 17, 128})
    void allOriginsTogetherStayWithinWhatATargetHolds(int ranks) {
        assertThat((long) ranks * InFlightLimit.bytes(false, ranks)).isLessThanOrEqualTo(64 << 20);
    }

    @Test
    void noPairHasLessThanRanksOnOneHost() {
        assertThat(InFlightLimit.bytes(false, 4096)).isEqualTo(InFlightLimit.bytes(true, 2));
    }
}
