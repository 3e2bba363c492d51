package io.troupe.samples.conformance;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.samples.Arguments;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replays recorded MPI calls through the public API, in every form, and compares what they leave in memory. */
@Command(name = "conformance", description = "Replays vector files, and names each case that fails.")
public final class Conformance {
    private static final int MAX_TIMEOUT_SECONDS = 1200;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "JSON lines, plain or gzipped. Only rank 0 reads them.")
    private List<Path> files = List.of();

    @Option(
            names = "--case-timeout",
            paramLabel = "SECONDS",
            description = "A case that takes longer fails. Default: ${DEFAULT-VALUE}.")
    private int timeoutSeconds = 120;

    private Conformance() {}

    public static void main(String[] args) {
        Conformance conformance = parse(args);
        try (Communicator world = Troupe.init()) {
            conformance.run(world, System.out::println);
        }
    }

    static Conformance parse(String... args) {
        Conformance conformance = Arguments.parse(new Conformance(), args);
        if (conformance.timeoutSeconds < 1 || conformance.timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            throw new UsageException("conformance: --case-timeout must be from 1 to " + MAX_TIMEOUT_SECONDS
                    + " seconds, not " + conformance.timeoutSeconds);
        }
        return conformance;
    }

    /** Collective. Only rank 0 prints, and throws if a case failed. */
    void run(Communicator world, Consumer<String> out) {
        try (Stage stage = new Stage(world, Duration.ofSeconds(timeoutSeconds))) {
            if (world.rank() == 0) {
                lead(stage, out);
            } else {
                stage.follow();
            }
        }
    }

    private void lead(Stage stage, Consumer<String> out) {
        Optional<String> obstacle =
                files.stream().flatMap(file -> obstacle(file).stream()).findFirst();
        if (obstacle.isPresent()) {
            stage.dismiss();
            throw new UsageException("conformance: " + obstacle.get());
        }
        Replay replay = new Replay(stage, out);
        files.forEach(replay::file);
        stage.dismiss();
        out.accept(replay.score());
        if (replay.failed() > 0) {
            throw new CheckFailedException(replay.failed() + " of " + replay.cases() + " cases failed");
        }
    }

    private static Optional<String> obstacle(Path file) {
        if (!Files.exists(file)) {
            return Optional.of(file + " does not exist on rank 0");
        }
        if (Files.isDirectory(file)) {
            return Optional.of(file + " is a directory; give the files in it");
        }
        return Files.isReadable(file) ? Optional.empty() : Optional.of(file + " may not be read");
    }
}
