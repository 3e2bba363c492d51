package io.troupe.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.typed.ActorSystem;
import io.troupe.collectives.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** A job of real processes, since MPI's state is static. Closing it kills whatever is left of them. */
final class Ranks implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(150);
    private static final String DIRECTORY = "compat.directory";

    private final Path directory;
    private final List<Process> processes = new ArrayList<>();

    /** With a size of 0 it is one process, started as plain {@code java} would. */
    Ranks(Path directory, int size, Class<?> main, String... arguments) throws IOException {
        this.directory = directory;
        for (int rank = 0; rank < Math.max(1, size); rank++) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                    "-Dtroupe.shm.directory=" + directory,
                    "-D" + DIRECTORY + "=" + directory));
            if (size > 0) {
                command.addAll(List.of(
                        "-Dtroupe.spin=off",
                        "-Dtroupe.node.size=" + size,
                        "-Dtroupe.node.rank=" + rank,
                        "-Dtroupe.node.launcher=" + SeedFile.class.getName()));
            }
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
            command.addAll(List.of(arguments));
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log(rank).toFile());
            builder.environment()
                    .put(
                            "TROUPE_SECRET",
                            UUID.nameUUIDFromBytes(directory.toString().getBytes(UTF_8))
                                    .toString());
            processes.add(builder.start());
        }
    }

    /** In a rank: a directory that the job's ranks share. */
    static Path sharedDirectory() {
        return Path.of(System.getProperty(DIRECTORY));
    }

    private Path log(int rank) {
        return directory.resolve("rank-" + rank + ".log");
    }

    /** Waits for all to end. */
    List<Integer> statuses() throws IOException, InterruptedException {
        for (Process process : processes) {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended, after:%n%s", transcript())
                    .isTrue();
        }
        return processes.stream().map(Process::exitValue).toList();
    }

    List<String> lines(int rank) throws IOException {
        return Files.readAllLines(log(rank));
    }

    /** All that the ranks have printed, but for the checks that passed. */
    String transcript() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int rank = 0; rank < processes.size(); rank++) {
            for (String line : lines(rank)) {
                text.append(line.startsWith(Checks.PASSED) ? "" : "[" + rank + "] " + line + "\n");
            }
        }
        return text.toString();
    }

    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
    }

    /** Rank 0 takes any port, and leaves its address where the others look for it. */
    public static final class SeedFile implements Launcher {
        @Override
        public Optional<String> started(ActorSystem<?> system) {
            Path seed = sharedDirectory().resolve("seed");
            try {
                if (Integer.getInteger("troupe.node.rank") == 0) {
                    String address = system.address().getHost().orElseThrow() + ":"
                            + system.address().getPort().orElseThrow();
                    Files.move(Files.writeString(seed.resolveSibling("seed.part"), address), seed);
                }
                Awaitility.await().atMost(PATIENCE).until(() -> Files.exists(seed));
                return Optional.of(Files.readString(seed));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
