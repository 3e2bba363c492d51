package io.troupe.runner.job;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one job keeps its files. */
final class Workspace implements AutoCloseable {
    private final JobDirectory temporary;
    private final @Nullable JobDirectory rings;

    private Workspace(JobDirectory temporary, @Nullable JobDirectory rings) {
        this.temporary = temporary;
        this.rings = rings;
    }

    static Workspace create(String sharedMemoryParent) throws IOException {
        JobDirectory temporary = JobDirectory.create(Path.of(System.getProperty("java.io.tmpdir")));
        try {
            return new Workspace(temporary, JobDirectory.create(Path.of(sharedMemoryParent)));
        } catch (IOException | InvalidPathException e) {
            return new Workspace(temporary, null);
        }
    }

    /** Holds the ranks' sockets and traces. */
    Path directory() {
        return temporary.path();
    }

    /** Holds the links' rings; empty if it cannot be made. */
    Optional<Path> sharedMemory() {
        return Optional.ofNullable(rings).map(JobDirectory::path);
    }

    Path socket(int rank) {
        return directory().resolve("rank-" + rank);
    }

    /** Where rank 0 lists the classes that it loads, when there is no class-data archive yet. */
    @Override
    public void close() throws IOException {
        try (temporary) {
            if (rings != null) {
                rings.close();
            }
        }
    }
}
