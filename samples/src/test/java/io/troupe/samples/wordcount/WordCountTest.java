package io.troupe.samples.wordcount;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordCountTest {
    private static final String TEXT =
            "\uFEFFCafé cafe\u0301,\r\n'Don’t' don't--co\u00ADop ΟΔΟΣ\u00A0हिन्दी 𐐀𐐁 ❤\uFE0F 42 a''b\u200Bend";
    private static final List<String> WORDS =
            List.of("café", "café", "don't", "don't", "coop", "οδος", "हिन्दी", "𐐨𐐩", "42", "a", "b", "end");

    @TempDir
    Path folder;

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static List<String> count(int ranks, String... args) {
        return SharedCluster.linesOf(ranks, WordCount.parse(args)::run);
    }

    private static void assertRefused(int ranks, String message, String... args) {
        assertThatThrownBy(() -> count(ranks, args))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void rangesFindEachWordOnceWhereverTheyCut() throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(Path.of(file("text", TEXT)))) {
            long size = channel.size();
            for (long first = 1; first < size; first++) {
                for (long second = first + 1; second < Math.min(size, first + 12); second++) {
                    List<String> found = new ArrayList<>();
                    Words.scan(channel, 0, first, found::add);
                    Words.scan(channel, first, second, found::add);
                    Words.scan(channel, second, size, found::add);
                    assertThat(found).as("cut at %d and %d", first, second).isEqualTo(WORDS);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void theResultIsTheSameOnAnyNumberOfRanks(int ranks) throws IOException {
        String[] args = {"--top=4", file("a", "end"), file("empty", ""), file("b", (TEXT + " ").repeat(3000))};
        assertThat(count(ranks, args))
                .containsExactly("6000 café", "6000 don't", "3001 end", "3000 42", "36001 words, 10 distinct");
        assertThat(count(ranks, file("tiny", "é"))).containsExactly("1 é", "1 words, 1 distinct");
        assertThat(count(ranks, file("none", ""))).containsExactly("0 words, 0 distinct");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theFirstProblemIsNamed(int ranks) throws IOException {
        Path latin = Files.writeString(folder.resolve("latin"), "one two thrée four fivé six sevén", ISO_8859_1);
        Path wide = Files.writeString(folder.resolve("wide"), "one two", UTF_16LE);
        Path cut = Files.write(folder.resolve("cut"), new byte[] {'a', ' ', 'b', ' ', (byte) 0xE2, (byte) 0x82});
        assertRefused(ranks, "latin: byte 11 is not valid UTF-8", file("good", "fine"), latin.toString());
        assertRefused(ranks, "wide: byte 1 is NUL", wide.toString());
        assertRefused(ranks, "cut: byte 4 is not valid UTF-8", cut.toString());
        assertRefused(ranks, "long: byte 10000 makes a word longer", file("long", "x".repeat(50_000)));
        assertRefused(ranks, "absent: no such file", folder.resolve("absent").toString());
        assertRefused(ranks, "not a regular file", folder.toString());
    }
}
