package io.troupe.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runner.readme.Pi;
import io.troupe.samples.Sample;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What goes into ranks and what comes out, when all is well. */
class RunTest {
    @TempDir
    Path directory;

    @Test
    void twoJobsRunAtOnceAndPrintNothingButTheirOwnLines() throws Exception {
        try (Launched hello = Launched.troupe(directory, Map.of(), List.of("run", "-n", "2", "hello"));
                Launched artery = Launched.run(directory, "-n 2 --link artery", "barrier")) {
            hello.assertStatus(0);
            artery.assertStatus(0);
            assertThat(hello.out()).containsExactlyInAnyOrder("Hello from rank 0 of 2", "Hello from rank 1 of 2");
            assertThat(artery.out()).containsExactlyInAnyOrder("rank 0 of 2", "rank 1 of 2");
            assertThat(hello.err()).isEmpty();
            assertThat(artery.err()).isEmpty();
            assertThat(Launched.leftovers(directory)).isEmpty();
        }
    }

    @Test
    void theReadmesExampleRuns() throws Exception {
        try (Launched job = Launched.troupe(directory, Map.of(), List.of("run", "-n", "2", Pi.class.getName()))) {
            job.assertStatus(0);
            assertThat(job.out()).containsExactly("pi = 3.1415927");
        }
    }

    @Test
    void anArrayOfTwoThirdsOfTheHeapIsReducedInPlace() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2 -J-Xmx384m -J-XX:MaxDirectMemorySize=64m", "large")) {
            job.assertStatus(0);
            assertThat(job.out()).containsExactly("0 wrong", "0 wrong");
        }
    }

    @Test
    void argumentsArriveExactlyAndOnlyRankZeroReadsTheInput() throws Exception {
        Files.writeString(directory.resolve("file"), "expanded");
        List<String> given =
                List.of("", "@file", "@@x", "-n", "--", "--help", "-Da=9", "a b\n", "\"q\"", "$HOME", "${x}", "*", "");
        List<String> scenario = new ArrayList<>(List.of("echo"));
        scenario.addAll(given);

        try (Launched job = Launched.run(
                directory, "-n 2 -Da=x=y -J -Db=2 -J-XX:+UseParallelGC", scenario.toArray(String[]::new))) {
            try (OutputStream input = job.process().getOutputStream()) {
                input.write("typed".getBytes(UTF_8));
            }
            job.assertStatus(0);
            String arguments = Arrays.toString(String.join("\0", given).getBytes(UTF_8));
            assertThat(job.out())
                    .containsExactlyInAnyOrder(
                            "0 arguments " + arguments,
                            "1 arguments " + arguments,
                            "0 input <typed>",
                            "1 input <>",
                            "0 properties x=y 2",
                            "1 properties x=y 2",
                            "0 collector PS MarkSweep",
                            "1 collector PS MarkSweep");
        }
    }

    @Test
    void linesOfDifferentRanksNeverMix() throws Exception {
        try (Launched job = Launched.run(directory, "-n 3 --tag-output", "chatter")) {
            job.assertStatus(0);
            List<String> out = job.out();
            assertThat(out.size()).isEqualTo(3 * (Scenarios.SHORT_LINES + 2));
            for (int rank = 0; rank < 3; rank++) {
                String tag = "[" + rank + "] ";
                String letter = Character.toString('a' + rank);
                List<String> expected = new ArrayList<>();
                IntStream.range(0, Scenarios.SHORT_LINES).forEach(line -> expected.add(tag + letter + " " + line));
                expected.add(tag + letter.repeat(Scenarios.LONG_LINE));
                expected.add(tag + "unterminated " + letter);
                List<String> own = out.stream().filter(l -> l.startsWith(tag)).toList();
                assertThat(own.equals(expected)).as("the lines of rank " + rank).isTrue();
            }
            assertThat(job.err()).containsExactlyInAnyOrder("[0] error of a", "[1] error of b", "[2] error of c");
        }
    }

    @Test
    void bytesPassUnchanged() throws Exception {
        String bytes = "00ff0d0ac3280d0a0a80fe";
        try (Launched job = Launched.run(directory, "-n 1", "bytes", bytes)) {
            job.assertStatus(0);
            assertThat(HexFormat.of().formatHex(job.outBytes())).isEqualTo(bytes);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run -n 0 hello|'0' is not a number of ranks",
                "run -n 2 --timeout soon hello|'soon' is not a positive duration",
                "run -n 2 --link shm -Dtroupe.shm.directory=missing hello|troupe.shm.directory",
                "run -n 2 no.such.Main|no.such.Main",
                "run -n 2 java.lang.String|has no 'public static void main",
                "run -n 2 hello surplus|hello: Unmatched argument",
                "node --rank 2 --size 2 --seed localhost hello|has ranks 0 to 1"
            },
            quoteCharacter = '"')
    void aMistakeIsOneLineAndStatusTwo(String command, String complaint) throws Exception {
        try (Launched job = Launched.troupe(directory, Map.of(), List.of(command.split(" ")))) {
            job.assertStatus(2);
            assertThat(job.err())
                    .singleElement()
                    .asString()
                    .startsWith("troupe: ")
                    .contains(complaint);
            assertThat(job.out()).isEmpty();
        }
    }

    @Test
    void everySampleIsListedAndHasAMain() throws Exception {
        try (Launched list = Launched.troupe(directory, Map.of(), List.of("samples"))) {
            list.assertStatus(0);
            for (Sample sample : Sample.values()) {
                assertThat(list.out())
                        .anyMatch(line -> line.startsWith(sample.command() + " ") && line.endsWith(sample.shows()));
                assertThat(Class.forName(sample.mainClass())).hasPublicMethods("main");
            }
        }
    }
}
