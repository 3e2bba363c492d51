package io.troupe.runner.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the Java in the documentation from drifting away from code that compiles. */
class DocumentationTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?ms)^ *```java *\\R(.*?)^ *```");

    @Test
    void everyJavaBlockIsAnExcerptOfASourceFile() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path source : files("(deploy/(examples/)?)?[^/.]+/src/.*\\.java")) {
            sources.add(unindented(Files.readString(source)));
        }
        List<Path> pages = files("(README|CONTRIBUTING)\\.md|docs/.*\\.md");

        List<String> strays = new ArrayList<>();
        for (Path page : pages) {
            for (Matcher block = JAVA_BLOCK.matcher(Files.readString(page)); block.find(); ) {
                String excerpt = unindented(block.group(1));
                if (sources.stream().noneMatch(source -> source.contains(excerpt))) {
                    strays.add(ROOT.relativize(page) + ":\n" + block.group(1));
                }
            }
        }

        assertThat(pages).isNotEmpty();
        assertThat(strays).as("blocks that are in no source file").isEmpty();
    }

    /** With a line break at each end, so that only whole lines match. */
    private static String unindented(String text) {
        return text.lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }

    private static List<Path> files(String pattern) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT)) {
            return all.filter(file -> ROOT.relativize(file).toString().matches(pattern))
                    .toList();
        }
    }
}
