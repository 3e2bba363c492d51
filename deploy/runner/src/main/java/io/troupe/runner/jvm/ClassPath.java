package io.troupe.runner.jvm;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The two halves of a rank's class path. */
public final class ClassPath {
    private ClassPath() {}

    /** Troupe, the samples, {@code mpi.*} and their libraries: the runner's own class path, made absolute. */
    public static String troupe() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(joining(File.pathSeparator));
    }

    /** Where a program's classes are when nobody says, as for the java command. */
    public static String userDefault() {
        return Objects.requireNonNullElse(System.getenv("CLASSPATH"), ".");
    }

    /** A loader of the user's classes, behind Troupe's. As for java, an entry {@code DIR/*} is the jars in DIR. */
    public static ClassLoader loader(String classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            File file = new File(entry).getAbsoluteFile();
            File[] files = file.getName().equals("*")
                    ? new File(file.getParent()).listFiles((directory, name) -> name.matches(".*\\.(jar|JAR)"))
                    : new File[] {file};
            for (File found :
                    files == null ? List.<File>of() : Stream.of(files).sorted().toList()) {
                urls.add(found.toURI().toURL());
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassPath.class.getClassLoader());
    }
}
