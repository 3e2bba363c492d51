package io.troupe.runner.jvm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.troupe.runner.util.Directories;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The process that makes a {@link ClassArchive}. It may be killed at any time: an archive appears whole or not at all. */
final class ArchiveBuilder {
    /** Archives kept, of about 50 MB each: one serves one installation on one JDK. */
    private static final int KEPT = 4;

    private static final long STEP_LIMIT_MINUTES = 10;

    private ArchiveBuilder() {}

    /** The argument is the archive to make.  */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path archive = Path.of(args[0]);
        Path cache = archive.resolveSibling("");
        Files.createDirectories(
                cache, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try (FileChannel lock = FileChannel.open(cache.resolve("lock"), CREATE, WRITE)) {
            if (lock.tryLock() != null && !Files.exists(archive)) {
                create(archive);
                removeOldArchives(cache);
            }
        }
    }

    private static void create(Path archive) throws IOException, InterruptedException {
        Path drafts = archive.resolveSibling("drafts");
        Directories.remove(drafts);
        try {
            // A name of its own, as a JVM left by a killed builder may still be writing the last draft.
            Path draft = Files.createTempDirectory(Files.createDirectories(drafts), "")
                    .resolve("archive");
            Path lists = Files.createDirectory(draft.resolveSibling("lists"));
            String listing = "-XX:DumpLoadedClassList=" + lists.resolve("%p");
            run(
                    listing,
                    "io.troupe.runner.TroupeCommand",
                    "run",
                    "-n",
                    "2",
                    "--timeout",
                    "5m",
                    "-J" + listing,
                    Rehearsal.class.getName());
            Path classes = Files.write(draft.resolveSibling("classes"), merge(lists));
            run("-Xshare:dump", "-XX:SharedClassListFile=" + classes, "-XX:SharedArchiveFile=" + draft);
            try (FileChannel written = FileChannel.open(draft)) {
                written.force(true);
            }
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Directories.remove(drafts);
        }
    }

    /** Each list numbers its classes from 0. Only those of custom loaders, which have a source, need the numbers. */
    private static List<String> merge(Path lists) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(lists)) {
            for (Path list : files.sorted().toList()) {
                lines.addAll(Files.readAllLines(list));
            }
        }
        return lines.stream()
                .filter(line -> !line.contains(" source: "))
                .map(line -> line.replaceFirst(" id: \\d+$", ""))
                .distinct()
                .toList();
    }

    private static void run(String... arguments) throws IOException, InterruptedException {
        Process process = silent(java(arguments)).start();
        if (!process.waitFor(STEP_LIMIT_MINUTES, MINUTES) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new IOException("java " + List.of(arguments) + " failed");
        }
    }

    static List<String> java(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                RankJvm.ownJava().toString(),
                "-cp",
                Release.current().runnerJar().toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** It holds none of the job's streams, so whoever reads those does not wait for it, and not the job's directory. */
    static ProcessBuilder silent(List<String> command) {
        return new ProcessBuilder(command)
                .directory(new File("/"))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
    }

    private static void removeOldArchives(Path cache) throws IOException {
        try (Stream<Path> files = Files.list(cache)) {
            files.map(Path::toFile)
                    .filter(archive -> archive.getName().endsWith(".jsa"))
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(KEPT)
                    .forEach(File::delete);
        }
    }
}
