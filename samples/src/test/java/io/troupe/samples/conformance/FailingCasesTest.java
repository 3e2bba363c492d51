package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.first;
import static io.troupe.samples.conformance.Replays.replay;
import static io.troupe.samples.conformance.Replays.replayOn;
import static io.troupe.samples.conformance.Replays.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.troupe.samples.SharedCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailingCasesTest {
    @TempDir
    Path directory;

    private final ObjectNode sound = first(
            "collectives",
            vector -> vector.get("call").asText().equals("allreduce")
                    && vector.get("ranks").asInt() == 3
                    && !vector.get("inPlace").asBoolean()
                    && vector.at("/args/0/send/count").asInt() > 1
                    && Replays.largestRegion(vector) < 10_000);

    FailingCasesTest() throws IOException {}

    /** Replays a bad line between two sound ones, and returns what is said of it. */
    private String failureOf(Object line) throws IOException {
        Path file = write(directory, List.of(sound, line, sound));
        List<String> lines = replayOn(SharedCluster.get(), 4, file);

        assertThat(lines).hasSize(2).endsWith("2 passed, 1 failed, 0 skipped");
        assertThat(lines.get(0)).startsWith("FAILED " + file + ":2: ");
        return lines.get(0);
    }

    @Test
    void aChangedExpectationOnOneRankFails() throws IOException {
        ObjectNode changed = sound.deepCopy();
        long crc = changed.at("/expected/2").asLong();
        ((ArrayNode) changed.get("expected")).set(2, crc ^ 1);

        assertThat(failureOf(changed))
                .contains(sound.get("id").asText() + " on rank 2: the CRC of recv")
                .endsWith("after the blocking allreduce is " + crc + ", not " + (crc ^ 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"size", "lb", "extent", "trueLb", "trueExtent", "packed", "unpacked"})
    void eachChangedExpectationOfADatatypeFails(String key) throws IOException {
        ObjectNode changed =
                first("datatypes", vector -> vector.at("/buffer/count").asInt() > 1);
        long right = changed.at("/expected/" + key).asLong();
        changed.withObject("/expected").put(key, right + 1);

        assertThat(failureOf(changed)).contains(key).endsWith("is " + right + ", not " + (right + 1));
    }

    @Test
    void aRankWhoseDataLeavesItsRegionIsBlamedAndNotItsPeers() throws IOException {
        ObjectNode changed = sound.deepCopy();
        changed.withObject("/args/1/send").put("offset", 1 << 20);

        assertThat(failureOf(changed)).contains("on rank 1: ").endsWith("(3 ranks failed)");
    }

    @Test
    void ranksThatDisagreeOnTheCountFail() throws IOException {
        ObjectNode changed = sound.deepCopy();
        changed.withObject("/args/1/send").put("count", 1);
        changed.withObject("/args/1/recv").put("count", 1);

        assertThat(failureOf(changed)).contains("allreduce");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''           | call    | allreduse            | call must be one of [bcast,
                    ''           | id      | tensors-1            | id must be the id of a case in a known suite
                    ''           | ranks   | 0                    | ranks must be from 1 to 65536, not 0
                    ''           | ranks   | 4                    | args must be a list of 4
                    ''           | range   | 0                    | range must be from 1 to
                    ''           | inPlace | no                   | inPlace must be true or false, not "no"
                    /args/2/recv | bytes   | 67108865             | args[2].recv.bytes must be from 0 to 67108864
                    /args/2/recv | count   | 1.5                  | args[2].recv.count must be a whole number
                    /args/2/recv | count   | 99999999999999999999 | args[2].recv.count must be a whole number
                    /args/1/send | type    | int128               | args[1].send.type must be one of [bool,
                    """)
    void aMalformedFieldIsNamed(String parent, String key, String value, String message) throws IOException {
        ObjectNode changed = sound.deepCopy();
        if (Character.isDigit(value.charAt(0))) {
            changed.withObject(parent).put(key, new BigDecimal(value));
        } else {
            changed.withObject(parent).put(key, value);
        }

        assertThat(failureOf(changed)).contains("malformed: " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {"id": "datatypes-1", "ran | not one JSON object
                    {} {}                      | more than one JSON value
                    {"id": 1, "id": 2}         | Duplicate field
                    null                       | the line must be an object
                    {"id": "datatypes-1"}      | ranks is missing
                    """)
    void aLineThatIsNoCaseIsNamed(String line, String message) throws IOException {
        assertThat(failureOf(line)).contains(message);
    }

    @Test
    void sizesAreBounded() throws IOException {
        ObjectNode overlapping =
                first("datatypes", vector -> vector.at("/buffer/count").asInt() == 1);
        overlapping
                .withObject("/buffer")
                .putObject("type")
                .put("kind", "vector")
                .put("count", 1L << 40)
                .put("blocklength", 1)
                .put("stride", 0)
                .put("of", "int8");

        assertThat(failureOf(overlapping)).contains("the limit is 67108864");
        assertThat(failureOf(" ".repeat(VectorFile.MAX_LINE_BYTES) + sound)).contains("the limit is 1048576");
        assertThat(failureOf("[".repeat(100_000))).contains("nesting depth");
    }

    @Test
    void onlyACaseThatNeedsMoreRanksIsSkipped() throws IOException {
        Path file = write(directory, List.of(sound, first("datatypes", vector -> true)));

        assertThat(replayOn(SharedCluster.get(), 2, file)).containsExactly("1 passed, 0 failed, 1 skipped");
        assertThat(replay(file, file)).containsExactly(Replays.allPassed(4));
    }

    @Test
    void aCaseThatNeverEndsIsGivenUp() {
        Vector stuck = new Vector("stuck-1", 1, (ranks, findings) -> ranks.probe(0, 0));
        List<Verdict> verdicts = new ArrayList<>();

        SharedCluster.get().run(1, world -> {
            try (Stage stage = new Stage(world, Duration.ofMillis(100))) {
                verdicts.addAll(stage.lead(stuck, new byte[0]));
            }
            world.barrier();
        });

        assertThat(verdicts).extracting(Verdict::outcome).containsExactly(Verdict.Outcome.TIMED_OUT);
    }
}
