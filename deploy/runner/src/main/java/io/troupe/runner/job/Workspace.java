package io.troupe.runner.job;

import io.troupe.runner.channel.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The owner-only directories of one job.
 *
 * @param directory holds the ranks' sockets
 * @param sharedMemory holds the links' rings; empty if it cannot be made
 */
record Workspace(Path directory, Optional<Path> sharedMemory) implements AutoCloseable {
    private static final String PREFIX = "troupe-job-";

    static Workspace create(String sharedMemoryParent) throws IOException {
        Path directory = Files.createTempDirectory(PREFIX);
        try {
            Path parent = Path.of(sharedMemoryParent).toAbsolutePath();
            return new Workspace(directory, Optional.of(Files.createTempDirectory(parent, PREFIX)));
        } catch (IOException | InvalidPathException e) {
            return new Workspace(directory, Optional.empty());
        }
    }

    Path socket(int rank) {
        return directory.resolve("rank-" + rank);
    }

    /** Where rank 0 lists the classes that it loads, when there is no class-data archive yet. */
    Path classList() {
        return directory.resolve("classes");
    }

    @Override
    public void close() {
        sharedMemory.ifPresent(Directories::remove);
        Directories.remove(directory);
    }
}
