package io.troupe.samples.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.troupe.collectives.LocalCluster;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.SharedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

/** The vectors that come with the tests, and ways to replay some of them. */
final class Replays {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Replays() {}

    static Path file(String suite) {
        return Path.of("src/test/resources/conformance", suite + ".jsonl.gz");
    }

    /** A suite's cases, which the caller may change. */
    static List<ObjectNode> cases(String suite) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file(suite)))) {
            return JSON.readerFor(ObjectNode.class).<ObjectNode>readValues(in).readAll();
        }
    }

    static ObjectNode first(String suite, Predicate<ObjectNode> wanted) throws IOException {
        return cases(suite).stream().filter(wanted).findFirst().orElseThrow();
    }

    /** The size of a case's largest region. */
    static long largestRegion(ObjectNode vector) {
        return vector.findValues("bytes").stream()
                .mapToLong(bytes -> bytes.asLong())
                .max()
                .orElse(0);
    }

    /** Writes one line for each case or string. */
    static Path write(Path directory, List<?> lines) throws IOException {
        return Files.write(
                directory.resolve("cases.jsonl"),
                lines.stream().map(Object::toString).toList(),
                UTF_8);
    }

    /** What {@code conformance} prints on all of the shared cluster. */
    static List<String> replay(Object... args) {
        return replayOn(SharedCluster.get(), SharedCluster.NODES, args);
    }

    /** What {@code conformance} prints. Checks that it throws exactly when it has reported a failure. */
    static List<String> replayOn(LocalCluster cluster, int ranks, Object... args) {
        Conformance conformance =
                Conformance.parse(Arrays.stream(args).map(Object::toString).toArray(String[]::new));
        List<String> lines = new ArrayList<>();
        RuntimeException thrown = catchThrowableOfType(
                RuntimeException.class, () -> cluster.run(ranks, world -> conformance.run(world, lines::add)));
        if (thrown != null && !(thrown instanceof CheckFailedException)) {
            throw thrown;
        }
        assertThat(thrown != null).isEqualTo(lines.stream().anyMatch(line -> line.startsWith("FAILED")));
        return lines;
    }

    static String allPassed(int cases) {
        return cases + " passed, 0 failed, 0 skipped";
    }
}
