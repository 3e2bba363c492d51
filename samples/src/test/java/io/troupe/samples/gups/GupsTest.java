package io.troupe.samples.gups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GupsTest {
    @ParameterizedTest
    @CsvSource({"1, 10, ac384cb84247d355", "7, 10, ac384cb84247d355", "3, 16, e8954eb03f1991ab"})
    void theTableHasTheKnownSum(int ranks, String logSize, String sum) {
        assertThat(SharedCluster.linesOf(ranks, Gups.parse("--log-size", logSize)::run))
                .contains("sum of the table = 0x" + sum, "errors = 0")
                .endsWith("VERIFIED");
    }

    @Test
    void ranksMayOutnumberWords() {
        assertThat(SharedCluster.linesOf(5, Gups.parse("--log-size", "1")::run)).endsWith("VERIFIED");
    }

    @Test
    void aTableThatWasNeverUpdatedFailsTheCheck() {
        assertThat(Gups.errors(LongStream.range(0, 1024).toArray(), 0, 1024)).isEqualTo(363);
    }

    @Test
    void skippingAheadMatchesStepping() {
        assertThat(UpdateStream.after(0)).isEqualTo(1);
        assertThat(UpdateStream.after(4 << 10)).isEqualTo(0x13);
        assertThat(UpdateStream.after(4 << 16)).isEqualTo(0x117);
        assertThat(UpdateStream.after(1317624576693539401L)).isEqualTo(1);
    }

    @Test
    void impossibleSizesAreRefused() {
        assertThatThrownBy(() -> Gups.parse("--log-size", "41"))
                .isInstanceOf(UsageException.class)
                .hasMessage("gups: --log-size must be from 0 to 40, not 41");
        assertThatThrownBy(() -> SharedCluster.linesOf(1, Gups.parse("--log-size", "40")::run))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("needs 1099511627776 words");
    }
}
