package io.troupe.runner.cli;

import io.troupe.runner.jvm.RankJvm;
import io.troupe.runner.rank.Program;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** A {@code java ...} command as given to {@code mpirun}, taken apart so that Troupe can be put into it. */
record JavaCommandLine(RankJvm jvm, Program program) {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> WITH_VALUE = Set.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access");

    /** The default class path is for a command that names none. */
    static JavaCommandLine parse(List<String> command, String defaultClassPath) throws IOException {
        Deque<String> words = new ArrayDeque<>(command);
        Path java = java(words.pop());
        List<String> options = new ArrayList<>();
        String classPath = defaultClassPath;
        boolean jar = false;
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.startsWith("@")) {
                pushArgumentFile(word, words);
            } else if (CLASS_PATH.contains(word)) {
                classPath = value(word, words);
            } else if (word.startsWith("--class-path=") || word.startsWith("-Djava.class.path=")) {
                classPath = word.substring(word.indexOf('=') + 1);
            } else if (WITH_VALUE.contains(word)) {
                options.addAll(List.of(word, value(word, words)));
            } else if (word.equals("-jar")) {
                jar = true;
            } else if (word.matches("-m|--module(=.*)?|--source|[^-].*\\.java")) {
                throw new UsageException("'java " + word + "' is not supported; name a compiled class or use -jar");
            } else if (word.startsWith("-")) {
                options.add(word);
            } else {
                Program program = new Program(jar ? mainClassOf(word) : word.replace('/', '.'), List.copyOf(words));
                return new JavaCommandLine(new RankJvm(java, options, jar ? word : classPath), program);
            }
        }
        throw new UsageException("the java command names no main class or jar");
    }

    private static Path java(String word) throws IOException {
        if (word.equals("java")) {
            return RankJvm.ownJava();
        }
        Path path = Path.of(word);
        if (!path.endsWith("java") || !Files.isExecutable(path)) {
            throw new UsageException("mpirun starts only Java programs, as in 'java -cp app.jar Main', not " + word);
        }
        return Files.isSameFile(path, RankJvm.ownJava()) ? RankJvm.ownJava() : path;
    }

    private static String value(String option, Deque<String> words) {
        if (words.isEmpty()) {
            throw new UsageException("java's option " + option + " needs a value");
        }
        return words.pop();
    }

    private static void pushArgumentFile(String word, Deque<String> words) {
        List<String> expanded = new CommandLine(CommandSpec.create())
                .setUnmatchedArgumentsAllowed(true)
                .parseArgs(word)
                .expandedArgs();
        if (expanded.stream().anyMatch(inner -> inner.startsWith("@"))) {
            throw new UsageException("cannot read java's argument file " + word);
        }
        new ArrayDeque<>(expanded).descendingIterator().forEachRemaining(words::push);
    }

    private static String mainClassOf(String jar) {
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            String mainClass =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (mainClass == null) {
                throw new UsageException(jar + " has no Main-Class in its manifest");
            }
            return mainClass.strip();
        } catch (IOException e) {
            throw new UsageException("cannot read " + jar + " as a jar: " + e);
        }
    }
}
