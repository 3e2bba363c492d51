package io.troupe.runner.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeIdentityTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a|a", "a,b|a", "gpu[07-09,12],login1|gpu07", "r[1-2]n[3,5]-ib|r1n3-ib", "x,y[1-2]|x"})
    void theSeedOfASlurmJobIsItsFirstNode(String nodes, String seed) {
        Map<String, String> slurm = Map.of("SLURM_PROCID", "2", "SLURM_NTASKS", "3", "SLURM_JOB_NODELIST", nodes);

        assertThat(NodeIdentity.of(null, null, null, slurm)).isEqualTo(new NodeIdentity(2, 3, seed, Optional.empty()));
    }

    @Test
    void optionsComeBeforeTroupesVariablesAndThoseBeforeASchedulers() {
        Map<String, String> environment =
                Map.of("TROUPE_RANK", "1", "JOB_COMPLETION_INDEX", "2", "TROUPE_SIZE", "4", "TROUPE_SEED", "a");

        assertThat(NodeIdentity.of(null, 8, null, environment))
                .isEqualTo(new NodeIdentity(1, 8, "a", Optional.empty()));
    }

    @Test
    void aJobIsASlurmStepOnlyIfItsRanksAreThatStepsTasks() {
        Map<String, String> task =
                Map.of("SLURM_JOB_ID", "41", "SLURM_STEP_ID", "3", "SLURM_PROCID", "1", "SLURM_STEP_NUM_TASKS", "2");
        Map<String, String> batchScript = Map.of("SLURM_JOB_ID", "41", "SLURM_PROCID", "0", "SLURM_NTASKS", "2");

        assertThat(NodeIdentity.of(null, null, "a", task).slurmStep()).contains("41.3");
        assertThat(NodeIdentity.of(1, 2, "a", task).slurmStep()).contains("41.3");
        assertThat(NodeIdentity.of(null, 4, "a", task).slurmStep()).isEmpty();
        assertThat(NodeIdentity.of(0, 2, "a", batchScript).slurmStep()).isEmpty();
    }

    @Test
    void whatIsMissingOrMalformedIsNamed() {
        assertThatThrownBy(() -> NodeIdentity.of(0, 2, null, Map.of()))
                .hasMessageContainingAll("--seed", "TROUPE_SEED");
        assertThatThrownBy(() -> NodeIdentity.of(null, 2, "a", Map.of("TROUPE_RANK", "one")))
                .hasMessage("TROUPE_RANK is 'one', which is not a whole number");
    }

    @Test
    void onlyTheFirstMembersOfAnElasticJobMayBeginItAndOnlyOnce() {
        assertThat(NodeIdentity.ofMember(1, 2, "a", false, Map.of()))
                .isEqualTo(new NodeIdentity(1, 2, "a", Optional.empty()));
        assertThat(NodeIdentity.ofMember(1, 2, "a", true, Map.of()).isNewcomer())
                .isTrue();
        assertThat(NodeIdentity.ofMember(null, null, "a", false, Map.of()).isNewcomer())
                .isTrue();
        assertThat(NodeIdentity.ofMember(null, null, "a", false, Map.of("JOB_COMPLETION_INDEX", "0"))
                        .isNewcomer())
                .isFalse();
        assertThat(NodeIdentity.ofMember(null, null, "a", false, Map.of("JOB_COMPLETION_INDEX", "1"))
                        .isNewcomer())
                .isTrue();
        assertThatThrownBy(() -> NodeIdentity.ofMember(null, 4, "a", false, Map.of()))
                .hasMessageContaining("also need --rank");
        assertThatThrownBy(() -> NodeIdentity.ofMember(null, null, null, false, Map.of()))
                .hasMessageContaining("give --seed");
    }
}
