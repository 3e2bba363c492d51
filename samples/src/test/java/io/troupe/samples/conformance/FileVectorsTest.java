package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.allPassed;
import static io.troupe.samples.conformance.Replays.file;
import static io.troupe.samples.conformance.Replays.first;
import static io.troupe.samples.conformance.Replays.replay;
import static io.troupe.samples.conformance.Replays.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileVectorsTest {
    @Test
    void everyFileCasePasses() {
        assertThat(replay(file("files"))).containsExactly(allPassed(80));
    }

    @Test
    void aChangedExpectationFails(@TempDir Path directory) throws IOException {
        ObjectNode vector = first("files", each -> each.get("ranks").asInt() > 1);
        vector.put("expected", vector.get("expected").asLong() ^ 1);
        List<String> lines = replay(write(directory, List.of(vector)));
        assertThat(lines).endsWith("0 passed, 1 failed, 0 skipped");
        assertThat(lines.get(0)).contains("the CRC of the file after the collective write");
    }
}
