package io.troupe.runner.jvm;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a rank's JVM is started.
 *
 * @param options the user's, which override the defaults
 * @param classPath the user's, possibly empty
 */
public record RankJvm(Path java, List<String> options, String classPath) {
    /** With fewer cores than this for each rank, a collector's threads would only take them from other ranks. */
    private static final int CORES_FOR_PARALLEL_COLLECTION = 4;

    /** With more ranks than this on each core, their optimizing compilers would take most of the machine for minutes. */
    private static final int MOST_OPTIMIZED_RANKS_PER_CORE = 2;

    private static final Pattern COLLECTOR = Pattern.compile("-XX:[+]Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");
    private static final Pattern HEAP_SHARE = Pattern.compile("-XX:MaxRAMPercentage");
    private static final Pattern PAGE_SIZE = Pattern.compile("-XX:[+-]Use(TransparentHuge|Large)Pages");
    private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

    /**
     * Starting Akka makes class loading and parsing look hot, and optimizing them costs as much as the start itself.
     * So the compilers wait up to twenty times longer than usual, except for the code that moves data.
     */
    private static final List<String> COMPILER = List.of(
            "-XX:Tier3InvocationThreshold=800",
            "-XX:Tier3MinInvocationThreshold=400",
            "-XX:Tier3CompileThreshold=8000",
            "-XX:Tier3BackEdgeThreshold=200000",
            "-XX:Tier4InvocationThreshold=100000",
            "-XX:Tier4MinInvocationThreshold=12000",
            "-XX:Tier4CompileThreshold=300000",
            "-XX:Tier4BackEdgeThreshold=800000",
            // No code pays for profiling while that compiler has work waiting.
            "-XX:Tier3DelayOn=0",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=CompileThresholdScaling,io.troupe.*::*,0.05",
            "-XX:CompileCommand=CompileThresholdScaling,mpi.*::*,0.05",
            "-XX:CompileCommand=CompileThresholdScaling,akka.dispatch.Mailbox::*,0.05");

    /** The java command of the JVM that the runner is on. */
    public static Path ownJava() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** The value that the user's options give a system property. */
    public Optional<String> property(String key) {
        String prefix = "-D" + key + "=";
        return options.stream()
                .filter(option -> option.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .map(option -> option.substring(prefix.length()));
    }

    /** The class-data archive, which serves only the JVM that made it. */
    public ClassArchive archive() {
        return java.equals(ownJava()) ? ClassArchive.ofThisInstallation() : ClassArchive.NONE;
    }

    /** The command up to the main class. The job's own options come last, as the user may not override them. */
    public List<String> command(int ranks, List<String> jobOptions) {
        List<String> command = new ArrayList<>();
        command.add(java.toString());
        command.addAll(defaults(ranks, Runtime.getRuntime().availableProcessors()));
        command.addAll(archive().options());
        command.addAll(options);
        command.addAll(jobOptions);
        command.add("-cp");
        // Troupe's first: the archive demands it, and an old mpi.jar must not win.
        command.add(ClassPath.troupe() + (classPath.isEmpty() ? "" : File.pathSeparator + classPath));
        return command;
    }

    private List<String> defaults(int ranks, int cores) {
        List<String> defaults = new ArrayList<>(COMPILER);
        // Akka 2.6 uses Unsafe, of which JDK 24 and later warn. Unlike the option, the property suits every JDK.
        defaults.add("-Dsun.misc.unsafe.memory.access=allow");
        if (cores < ranks * CORES_FOR_PARALLEL_COLLECTION && !userSets(COLLECTOR)) {
            defaults.add("-XX:+UseSerialGC");
            // A job's heap is often one large array, which must fit the old generation: by default only two thirds.
            defaults.add("-XX:NewRatio=5");
        }
        if (ranks > cores * MOST_OPTIMIZED_RANKS_PER_CORE) {
            defaults.add("-XX:TieredStopAtLevel=1");
        }
        if (!userSets(HEAP_SHARE)) {
            defaults.add("-XX:MaxRAMPercentage=" + 75.0f / Math.max(ranks, 2));
        }
        if (hugePagesAreOnRequest() && !userSets(PAGE_SIZE)) {
            defaults.add("-XX:+UseTransparentHugePages");
        }
        return defaults;
    }

    /** Anywhere else the option is needless, unknown, or draws a warning. */
    private static boolean hugePagesAreOnRequest() {
        try {
            return Files.readString(HUGE_PAGES).contains("[madvise]");
        } catch (IOException notLinux) {
            return false;
        }
    }

    private boolean userSets(Pattern option) {
        Stream<String> inherited = Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .map(System::getenv)
                .filter(Objects::nonNull);
        return Stream.concat(options.stream(), inherited).anyMatch(option.asPredicate());
    }
}
