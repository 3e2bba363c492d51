package io.troupe.runner.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a|a", "a,b|a", "gpu[07-09,12],login1|gpu07", "r[1-2]n[3,5]-ib|r1n3-ib", "x,y[1-2]|x"})
    void theSeedOfASlurmJobIsItsFirstNode(String nodes, String seed) {
        Map<String, String> slurm = Map.of("SLURM_PROCID", "2", "SLURM_NTASKS", "3", "SLURM_JOB_NODELIST", nodes);

        assertThat(Placement.of(null, null, null, slurm)).isEqualTo(new Placement(2, 3, seed));
    }

    @Test
    void optionsComeBeforeTroupesVariablesAndThoseBeforeASchedulers() {
        Map<String, String> environment =
                Map.of("TROUPE_RANK", "1", "JOB_COMPLETION_INDEX", "2", "TROUPE_SIZE", "4", "TROUPE_SEED", "a");

        assertThat(Placement.of(null, 8, null, environment)).isEqualTo(new Placement(1, 8, "a"));
    }

    @Test
    void whatIsMissingOrMalformedIsNamed() {
        assertThatThrownBy(() -> Placement.of(0, 2, null, Map.of())).hasMessageContainingAll("--seed", "TROUPE_SEED");
        assertThatThrownBy(() -> Placement.of(null, 2, "a", Map.of("TROUPE_RANK", "one")))
                .hasMessage("TROUPE_RANK is 'one', which is not a whole number");
    }
}
