package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everyCheckPassesOnEveryRank(int size, @TempDir Path directory) throws Exception {
        try (Ranks ranks = new Ranks(directory, size, Checks.class, "one", "two")) {
            List<Integer> statuses = ranks.statuses();
            assertThat(statuses).as("%s", ranks.transcript()).containsOnly(0);
            for (int rank = 0; rank < size; rank++) {
                assertThat(ranks.lines(rank))
                        .containsAll(Checks.all().stream()
                                .map(check -> Checks.PASSED + Checks.name(check))
                                .toList());
            }
        }
    }
}
