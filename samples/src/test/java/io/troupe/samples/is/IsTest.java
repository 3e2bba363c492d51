package io.troupe.samples.is;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.CheckFailedException;
import io.troupe.samples.SharedCluster;
import io.troupe.samples.npb.ProblemClass;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsTest {
    private static final Problem SMALL = Problem.of(ProblemClass.S);

    private static List<String> run(int ranks, Problem problem) {
        return SharedCluster.linesOf(ranks, (world, out) -> Is.run(world, problem, out));
    }

    @ParameterizedTest
    @CsvSource({"S, 1", "S, 4", "S, 9", "W, 3"})
    void findsThePublishedRanks(ProblemClass size, int ranks) {
        assertThat(run(ranks, Problem.of(size))).endsWith("VERIFIED");
    }

    @Test
    void ranksWithoutBucketsChangeNothing() {
        assertThat(run(7, new Problem(SMALL.keys(), SMALL.bound(), 4, SMALL.probes())))
                .contains("sum of keys = 67029875")
                .endsWith("VERIFIED");
    }

    @Test
    void anotherRankFails() {
        Problem wrong = new Problem(SMALL.keys(), SMALL.bound(), 4, List.of(new Problem.Probe(17148, 19, 1)));

        assertThatThrownBy(() -> run(2, wrong))
                .isInstanceOf(CheckFailedException.class)
                .hasMessage("the rank of key 17148 is 19, not 20");
    }
}
