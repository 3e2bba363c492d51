package io.troupe.collectives.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigException;
import io.troupe.collectives.internal.algorithm.model.Planners;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Collective;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
    private static final List<Integer> SIX_HOSTS = Scenario.hosts(6, 1);

    @Test
    void aForcedAlgorithmIsUsed() {
        Scenario tiny = Scenario.of(Collective.ALLREDUCE, SIX_HOSTS, 8);
        assertThat(tiny.plan(Planners.automatic(), 0).algorithm()).isEqualTo("direct");
        assertThat(tiny.plan(Planners.forcing(Collective.ALLREDUCE, "ring"), 0).algorithm())
                .isEqualTo("ring");
    }

    @Test
    void aForcedAlgorithmLeavesACallThatItCannotTakeToTheCostModel() {
        Scenario large = Scenario.of(Collective.ALLREDUCE, SIX_HOSTS, 1 << 24).nonCommutative();
        assertThat(large.plan(Planners.forcing(Collective.ALLREDUCE, "ring"), 0).algorithm())
                .isEqualTo("streamed");
        Scenario wide = Scenario.of(Collective.ALLREDUCE, Scenario.hosts(33, 1), 8);
        assertThat(wide.plan(Planners.forcing(Collective.ALLREDUCE, "direct"), 0)
                        .algorithm())
                .isEqualTo("two-level");
    }

    @Test
    void anUnknownAlgorithmIsRefusedWithTheChoices() {
        assertThatThrownBy(() -> Planners.forcing(Collective.REDUCE_SCATTER, "bruck"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("troupe.algorithms.reduce-scatter", "bruck", "auto, pairwise, halving");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "2GiB", "large"})
    void aBadSegmentSizeIsRefused(String value) {
        assertThatThrownBy(() -> Planners.with(Map.of("troupe.algorithms.segment-size", value)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("troupe.algorithms.segment-size");
    }

    @ParameterizedTest
    @CsvSource({
        "BARRIER,2,0,dissemination",
        "BARRIER,4,0,dissemination",
        "BCAST,2,1048576,binomial",
        "BCAST,4,65536,direct",
        "BCAST,32,16777216,direct",
        "REDUCE,2,1048576,binomial",
        "ALLREDUCE,2,8,recursive-doubling",
        "ALLREDUCE,2,65536,recursive-doubling",
        "ALLREDUCE,2,1048576,rabenseifner",
        "ALLREDUCE,4,8,direct",
        "ALLREDUCE,8,8,direct",
        "ALLREDUCE,4,8192,recursive-doubling",
        "ALLREDUCE,4,33554432,rabenseifner",
        "ALLREDUCE,3,1048576,ring",
        "ALLGATHER,2,65536,direct",
        "ALLGATHER,8,65536,direct",
        "ALLTOALL,2,65536,pairwise",
        "ALLTOALL,8,8,pairwise",
        "REDUCE_SCATTER,2,65536,pairwise",
        "REDUCE_SCATTER,4,8,pairwise"
    })
    void aFewRanksOnOneHostGet(Collective collective, int ranks, long bytes, String algorithm) {
        assertThat(chosen(Scenario.of(collective, Scenario.hosts(ranks, ranks), bytes)))
                .isEqualTo(algorithm);
    }

    @ParameterizedTest
    @EnumSource(names = {"BARRIER", "BCAST", "REDUCE", "ALLREDUCE", "ALLGATHER", "SCAN", "EXSCAN"})
    void aSmallCallOnAFewHostsMakesOneTrip(Collective collective) {
        assertThat(chosen(Scenario.of(collective, SIX_HOSTS, 1024))).isEqualTo("direct");
    }

    @Test
    void aFewRanksUseTwoLevelsOnlyWhereTeamsForm() {
        List<Integer> dealt = List.of(0, 1, 0, 1);
        assertThat(chosen(Scenario.of(Collective.ALLREDUCE, dealt, 8))).isEqualTo("two-level");
        assertThat(chosen(Scenario.of(Collective.ALLREDUCE, Scenario.hosts(4, 2), 8)
                        .nonCommutative()))
                .isEqualTo("two-level");
        assertThat(chosen(Scenario.of(Collective.ALLREDUCE, dealt, 8).nonCommutative()))
                .isEqualTo("direct");
        assertThat(chosen(Scenario.of(Collective.ALLREDUCE, Scenario.hosts(4, 4), 8)))
                .isEqualTo("direct");
    }

    private static String chosen(Scenario scenario) {
        return scenario.plan(Planners.automatic(), 0).algorithm();
    }
}
