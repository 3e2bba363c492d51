package io.troupe.samples.cg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.CheckFailedException;
import io.troupe.samples.SharedCluster;
import io.troupe.samples.npb.ProblemClass;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CgTest {
    private static List<String> run(int ranks, Problem problem) {
        return SharedCluster.linesOf(ranks, (world, out) -> Cg.run(world, problem, out));
    }

    @ParameterizedTest
    @CsvSource({"S, 1, 8.5971775078", "S, 3, 8.5971775078", "S, 4, 8.5971775078", "W, 2, 10.362595087"})
    void findsThePublishedZeta(ProblemClass size, int ranks, String digits) {
        assertThat(run(ranks, Problem.of(size)))
                .anyMatch(line -> line.startsWith("zeta = " + digits))
                .endsWith("VERIFIED");
    }

    @Test
    void ranksWithoutRowsChangeNothing() {
        // With this shift the matrix is positive definite, and no step reaches a residual of exactly zero.
        Problem tiny = new Problem(6, 2, 0, Double.NaN);

        assertThat(firstEstimate(7, tiny)).isEqualTo(firstEstimate(1, tiny)).doesNotContain("NaN");
    }

    private static String firstEstimate(int ranks, Problem unpublished) {
        List<String> lines = new ArrayList<>();
        assertThatThrownBy(() -> SharedCluster.get().run(ranks, world -> Cg.run(world, unpublished, lines::add)))
                .isInstanceOf(CheckFailedException.class);
        return lines.get(1).replaceAll(".*estimate (.{1,10}).*", "$1");
    }

    @Test
    void anotherZetaFails() {
        assertThatThrownBy(() -> run(2, new Problem(1400, 7, 10, 8.59717751)))
                .isInstanceOf(CheckFailedException.class)
                .hasMessageStartingWith("zeta is 8.5971775078");
    }
}
