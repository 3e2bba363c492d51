package io.troupe.samples.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileBenchTest {
    @Test
    void reportsBothTimesAndLeavesNoFile(@TempDir Path directory) {
        FileBench bench = FileBench.parse("--mebibytes", "4", "--warm-ups", "0", "--directory", directory.toString());
        List<String> lines = new ArrayList<>();
        SharedCluster.get().run(3, world -> bench.run(world, lines::add));
        assertThat(lines).hasSize(3).startsWith("4 MiB of doubles, cyclic(1) on 3 ranks");
        assertThat(lines.get(2)).matches("Median: collective [0-9.]+ ms, plain [0-9.]+ ms, ratio [0-9.]+");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void refusesASizeBeyondItsLimit() {
        assertThatThrownBy(() -> FileBench.parse("--mebibytes", "1025"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("from 1 to 1024");
    }
}
