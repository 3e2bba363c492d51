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
        FileBench bench = FileBench.parse("--mebibytes", "4", "--directory", directory.toString());
        List<String> lines = new ArrayList<>();
        SharedCluster.get().run(3, world -> bench.run(world, lines::add));
        assertThat(lines)
                .singleElement()
                .asString()
                .matches("4 MiB of doubles, cyclic\\(1\\) on 3 ranks: collective \\S+ ms, plain \\S+ ms, ratio \\S+");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void refusesASizeBeyondItsLimit() {
        assertThatThrownBy(() -> FileBench.parse("--mebibytes", "1025"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("from 1 to 1024");
    }
}
