package io.troupe.runner;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runner.channel.Directories;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * This build's classes as a user has them after a first job: in jars, with the class-data archive that the job made.
 * Starting JVMs is most of what these tests do, and the archive spares each much of its work.
 */
final class Installation {
    private static @Nullable List<String> command;

    private Installation() {}

    /** What follows java and its options, up to the troupe command's arguments. */
    static synchronized List<String> command() throws IOException {
        if (command == null) {
            command = install();
        }
        return command;
    }

    private static List<String> install() throws IOException {
        Path home = Files.createTempDirectory("installation");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Directories.remove(home)));
        Path archive = home.resolve("classes.jsa");
        List<String> plain =
                List.of("-Dtroupe.runner.archive=" + archive, "-cp", jars(home), TroupeCommand.class.getName());

        List<String> first = new ArrayList<>(List.of(Launched.JAVA, Launched.QUICK));
        first.addAll(plain);
        first.addAll(List.of("run", "-n", "2", "-J", Launched.QUICK, "hello"));
        try (Launched job = new Launched(home, Map.of(), first)) {
            job.assertStatus(0);
            assertThat(job.err()).isEmpty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
        assertThat(archive).exists();

        List<String> archived = new ArrayList<>(List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:disable"));
        archived.addAll(plain);
        return archived;
    }

    /** The JVM archives no class from a directory. */
    private static String jars(Path home) {
        List<String> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (Files.isRegularFile(Path.of(entry))) {
                jars.add(entry);
            } else if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
                String jar = home.resolve(jars.size() + ".jar").toString();
                int status = ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "--create", "--no-compress", "--file", jar, "-C", entry, ".");
                assertThat(status).isZero();
                jars.add(jar);
            }
        }
        return String.join(File.pathSeparator, jars);
    }
}
