package io.troupe.samples.ep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.troupe.samples.CheckFailedException;
import io.troupe.samples.SharedCluster;
import io.troupe.samples.npb.ProblemClass;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpTest {
    private static List<String> run(int ranks, Problem problem) {
        return SharedCluster.linesOf(ranks, (world, out) -> Ep.run(world, problem, out));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "S | 1 | 6140517, 5865300, 1100361, 68546, 1648, 17",
                "W | 7 | 12281576, 11729692, 2202726, 137368, 3371, 36"
            })
    void findsThePublishedCounts(ProblemClass size, int ranks, String counts) {
        assertThat(run(ranks, Problem.of(size)))
                .contains("counts = [" + counts + ", 0, 0, 0, 0]")
                .endsWith("VERIFIED");
    }

    @Test
    void ranksWithoutBatchesChangeNothingAndAWrongCountFails() {
        Problem twoBatches = new Problem(2, 0, List.of());
        Throwable alone = catchThrowable(() -> run(1, twoBatches));

        assertThat(alone).isInstanceOf(CheckFailedException.class).hasMessageMatching(".* pairs is 10\\d{4}, not 0");
        assertThatThrownBy(() -> run(5, twoBatches)).hasMessage(alone.getMessage());
    }
}
