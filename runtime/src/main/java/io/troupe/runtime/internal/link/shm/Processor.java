package io.troupe.runtime.internal.link.shm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What depends on the make of processor. */
final class Processor {
    /**
     * Whether a reader should write to each line that it has finished with, so that the writer takes the line from one owner. That halves
     * the time of a large message between AMD cores that share no cache, and adds a quarter between Intel's.
     */
    static final boolean PREFERS_OWNED_LINES = isAmd();

    private Processor() {}

    private static boolean isAmd() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.limit(4).anyMatch(line -> line.endsWith("AuthenticAMD"));
        } catch (IOException | UncheckedIOException notLinux) {
            return false;
        }
    }
}
