package io.troupe.runner.jvm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.troupe.runner.channel.Directories;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The class-data archive that makes the runner and its ranks start sooner. The first job that ends well lists the
 * classes that it loaded, and the archive is made from that list. Without one all works as with it, only later, so no
 * trouble with it is ever reported.
 *
 * <p>{@code bin/troupe} names the file, as it needs it before any JVM runs. The name depends on the JDK and the jars.
 */
public final class ClassArchive {
    static final ClassArchive NONE = new ClassArchive(null);

    private static final String PROPERTY = "troupe.runner.archive";
    private static final String SUFFIX = ".jsa";
    /** Archives kept, of about 50 MB each: one serves one installation on one JDK. */
    private static final int KEPT = 4;

    private static final Duration STEP_LIMIT = Duration.ofMinutes(1);
    private static final long POLL_MILLIS = 50;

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

    /** The options that make a JVM list its classes, if an archive is yet to be made. */
    public List<String> recordingOptions(Path classList) {
        return file == null || Files.exists(file) ? List.of() : List.of("-XX:DumpLoadedClassList=" + classList);
    }

    /** Makes the archive, which takes some seconds, unless it is there or another job is making it. */
    public void createIfMissing(Path classList, BooleanSupplier cancelled) throws InterruptedException {
        if (file == null || !Files.exists(classList)) {
            return;
        }
        Path cache = file.toAbsolutePath().resolveSibling("");
        try {
            Files.createDirectories(
                    cache, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (FileChannel lock = FileChannel.open(cache.resolve("lock"), CREATE, WRITE)) {
                if (lock.tryLock() != null && !Files.exists(file)) {
                    create(file, classList, cancelled);
                    removeOldArchives(cache);
                }
            }
        } catch (IOException readOnlyOrFull) {
            // Jobs start without it.
        }
    }

    private static void create(Path archive, Path rankClasses, BooleanSupplier cancelled)
            throws IOException, InterruptedException {
        Path drafts = archive.resolveSibling("drafts");
        Directories.remove(drafts);
        try {
            // A name of its own, as a JVM left by a killed runner may still be writing the last draft.
            Path draft = Files.createTempDirectory(Files.createDirectories(drafts), "")
                    .resolve("archive");
            Path classes = draft.resolveSibling("classes");
            List<String> rehearsal = List.of("io.troupe.runner.TroupeCommand", "run", "-n", "1", "hello", "--help");
            java(List.of("-XX:DumpLoadedClassList=" + classes), rehearsal, cancelled);
            Files.write(classes, merge(classes, rankClasses));
            List<String> dump =
                    List.of("-Xshare:dump", "-XX:SharedClassListFile=" + classes, "-XX:SharedArchiveFile=" + draft);
            java(dump, List.of(), cancelled);
            try (FileChannel written = FileChannel.open(draft)) {
                written.force(true);
            }
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Directories.remove(drafts);
        }
    }

    /** Each list numbers its classes from 0. Only those of custom loaders, which have a source, need the numbers. */
    private static Set<String> merge(Path... classLists) throws IOException {
        Set<String> merged = new LinkedHashSet<>();
        for (Path list : classLists) {
            Files.readAllLines(list).stream()
                    .filter(line -> !line.contains(" source: "))
                    .forEach(line -> merged.add(line.replaceFirst(" id: \\d+$", "")));
        }
        return merged;
    }

    private static void java(List<String> options, List<String> program, BooleanSupplier cancelled)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(RankJvm.ownJava().toString(), "-cp", ClassPath.troupe()));
        command.addAll(options);
        command.addAll(program);
        Process process = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        long deadline = System.nanoTime() + STEP_LIMIT.toNanos();
        while (!process.waitFor(POLL_MILLIS, MILLISECONDS)) {
            if (cancelled.getAsBoolean() || System.nanoTime() - deadline > 0) {
                process.destroyForcibly();
            }
        }
        if (process.exitValue() != 0) {
            throw new IOException(command + " exited with " + process.exitValue());
        }
    }

    private static void removeOldArchives(Path cache) throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            files.map(Path::toFile)
                    .filter(archive -> archive.getName().endsWith(SUFFIX))
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(KEPT)
                    .forEach(File::delete);
        }
    }
}
