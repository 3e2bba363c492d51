package io.troupe.runner.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The class-data archive that makes the runner and its ranks start sooner. After the first job that ends well, an
 * {@link ArchiveBuilder} makes it. Without one all works as with it, only later, so no trouble with it is ever reported.
 *
 * <p>{@code bin/troupe} names the file, as it needs it before any JVM runs. The name depends on the JDK and the jars.
 */
public final class ClassArchive {
    static final ClassArchive NONE = new ClassArchive(null);

    private static final String PROPERTY = "troupe.runner.archive";

    private final @Nullable Path file;

    private ClassArchive(@Nullable Path file) {
        this.file = file;
    }

    public static ClassArchive ofThisInstallation() {
        String file = System.getProperty(PROPERTY, "");
        return file.isEmpty() ? NONE : new ClassArchive(Path.of(file));
    }

    /** The options that make a JVM use the archive, and say nothing if its other options rule that out. */
    List<String> options() {
        if (file == null || !Files.exists(file)) {
            return List.of();
        }
        String tags = Runtime.version().feature() >= 25 ? "cds*=off,aot*=off" : "cds*=off";
        return List.of("-XX:SharedArchiveFile=" + file, "-Xlog:" + tags);
    }

    /** The options that make another runner, and so its ranks, use the archive if there is one. */
    public List<String> runnerOptions() {
        List<String> options = new ArrayList<>(options());
        if (!options.isEmpty()) {
            options.add("-D" + PROPERTY + "=" + file);
        }
        return options;
    }

    /** Starts making the archive if it is missing, in a process of low priority that outlives the runner. */
    public void createInBackground() {
        if (file == null || Files.exists(file)) {
            return;
        }
        List<String> command = new ArrayList<>(List.of("nice"));
        command.addAll(ArchiveBuilder.java(
                "-XX:TieredStopAtLevel=1",
                ArchiveBuilder.class.getName(),
                file.toAbsolutePath().toString()));
        try {

            ArchiveBuilder.silent(command).start();
        } catch (IOException cannotStart) {
            // Jobs run without it.
        }
    }
}
