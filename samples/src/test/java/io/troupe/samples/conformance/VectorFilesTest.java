package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.allPassed;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorFilesTest {
    @TempDir
    Path directory;

    private final String line = Replays.first(
                    "collectives", vector -> vector.get("ranks").asInt() == 2 && Replays.largestRegion(vector) < 1000)
            .toString();

    VectorFilesTest() throws IOException {}

    private static List<String> replay(Object... args) {
        return Replays.replayOn(SharedCluster.get(), 2, args);
    }

    private Path save(String name, byte[] bytes) throws IOException {
        return Files.write(directory.resolve(name), bytes);
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"@\n@", "@\r\n@\r\n", "@\r@\r", "\uFEFF@\n@\n", "\uFEFF\r\n@\n \t\n\n  @ \n\n"})
    void filesAsPeopleSaveThemReadTheSameWhateverTheirNames(String layout) throws IOException {
        byte[] text = layout.replace("@", line).getBytes(UTF_8);

        assertThat(replay(save("plain.gz", text), save("packed.jsonl", gzip(text))))
                .containsExactly(allPassed(4));
    }

    @Test
    void blankLinesAreCounted() throws IOException {
        Path file = save("cases", ("\r\n" + line + "\r\n\r\noops\r\n").getBytes(UTF_8));

        assertThat(replay(file)).first().asString().startsWith("FAILED " + file + ":4: malformed");
    }

    @Test
    void aFileThatCannotBeReadToItsEndFailsAndTheNextIsReplayed() throws IOException {
        byte[] whole = gzip((line + "\n").getBytes(UTF_8));
        Path cut = save("cut.gz", Arrays.copyOf(whole, whole.length / 2));
        Path wide = save("wide", line.getBytes(UTF_16));
        Path empty = save("empty", new byte[0]);

        assertThat(replay(cut, wide, empty, save("whole.gz", whole)))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("FAILED " + cut + ":1: cannot read"),
                        second -> assertThat(second).contains(wide + ":1: ", "save it as UTF-8"),
                        third -> assertThat(third).endsWith(empty + ": the file has no cases"),
                        score -> assertThat(score).isEqualTo("1 passed, 3 failed, 0 skipped"));
    }

    @Test
    void aFileOfAnotherKindIsGivenUpButNotOneThatHasShownACase() throws IOException {
        String prose = "not JSON\n".repeat(30);

        assertThat(replay(save("prose", prose.getBytes(UTF_8))))
                .anyMatch(said -> said.contains("this is no vector file"))
                .endsWith("0 passed, 11 failed, 0 skipped");
        assertThat(replay(save("mixed", (line + "\n" + prose + line).getBytes(UTF_8))))
                .endsWith("2 passed, 30 failed, 0 skipped");
    }

    @Test
    void onlyRankZeroNeedsTheFiles() throws IOException {
        Path file = save("cases", line.getBytes(UTF_8));

        List<String> lines = SharedCluster.linesOf(
                2,
                (world, out) -> Conformance.parse(world.rank() == 0 ? file.toString() : "elsewhere")
                        .run(world, out));

        assertThat(lines).containsExactly(allPassed(1));
    }

    @Test
    void badArgumentsAreRefusedBeforeAnyCase() {
        assertThatThrownBy(() -> replay(Replays.file("datatypes"), "absent.jsonl"))
                .isInstanceOf(UsageException.class)
                .hasMessage("conformance: absent.jsonl does not exist on rank 0");
        assertThatThrownBy(() -> replay(directory)).hasMessageContaining("is a directory");
        assertThatThrownBy(() -> replay()).hasMessageContaining("FILE");
        assertThatThrownBy(() -> replay("--case-timeout=0", "cases")).hasMessageContaining("from 1 to 1200");
    }
}
