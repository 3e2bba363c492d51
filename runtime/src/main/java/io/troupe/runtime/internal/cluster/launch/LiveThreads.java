package io.troupe.runtime.internal.cluster.launch;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The threads that have started and not ended, virtual ones included. */
final class LiveThreads {
    private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;
    private static final Pattern HEADING = Pattern.compile("#(\\d+) \"");

    private LiveThreads() {}

    static Set<Long> ids() {
        if (Runtime.version().feature() >= FIRST_JDK_WITH_VIRTUAL_THREADS) {
            try {
                return inThreadDump();
            } catch (IOException | ReflectiveOperationException e) {
                LoggerFactory.getLogger(LiveThreads.class).warn("Cannot list the virtual threads", e);
            }
        }
        return LongStream.of(ManagementFactory.getThreadMXBean().getAllThreadIds())
                .boxed()
                .collect(Collectors.toSet());
    }

    /** Only a thread dump lists virtual threads, and the JVM writes one only to a file. */
    private static Set<Long> inThreadDump() throws IOException, ReflectiveOperationException {
        Class<?> format = Class.forName(HotSpotDiagnosticMXBean.class.getName() + "$ThreadDumpFormat");
        Path dump = Files.createTempDirectory("troupe-exit").resolve("threads");
        try {
            HotSpotDiagnosticMXBean.class
                    .getMethod("dumpThreads", String.class, format)
                    .invoke(
                            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class),
                            dump.toAbsolutePath().toString(),
                            format.getField("TEXT_PLAIN").get(null));
            try (Stream<String> lines = Files.lines(dump)) {
                return lines.map(HEADING::matcher)
                        .filter(Matcher::lookingAt)
                        .map(heading -> Long.valueOf(heading.group(1)))
                        .collect(Collectors.toSet());
            }
        } finally {
            Files.deleteIfExists(dump);
            Files.delete(dump.getParent());
        }
    }
}
