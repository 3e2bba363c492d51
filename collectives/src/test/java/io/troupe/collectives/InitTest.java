package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Troupe#init()} in real processes, with no launcher but their settings. */
@Tag("slow")
class InitTest {
    private static final String SECRET = "a1".repeat(32);

    @TempDir
    Path directory;

    private final List<Process> processes = new ArrayList<>();
    private String seed;

    /** Rank 1 returns from {@code main} with its world open. */
    static final class Job {
        public static void main(String[] args) {
            try {
                Communicator world = Troupe.init();
                int[] sum = {world.rank() + 1};
                world.allreduce(sum, Op.SUM);
                System.out.println("sum " + sum[0]);
                if (world.rank() != 1) {
                    world.close();
                }
            } catch (TroupeException failure) {
                System.out.println(failure.getMessage());
            }
        }

        private Job() {}
    }

    /** Below the range from which the system hands out ports, so that no other test takes it before rank 0 does. */
    @BeforeEach
    void chooseSeed() {
        int port = 20_000 + (int) (ProcessHandle.current().pid() % 10_000);
        while (!isFree(port)) {
            port++;
        }
        seed = "127.0.0.1:" + port;
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    @AfterEach
    void stopProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void withNoLauncherItIsAWorldOfOne() {
        try (Communicator world = Troupe.init()) {
            int[] sum = {7};
            world.allreduce(sum, Op.SUM);
            assertThat(List.of(world.rank(), world.size(), sum[0])).containsExactly(0, 1, 7);
        }
    }

    @Test
    void aMisspeltSystemPropertyIsRefused() {
        System.setProperty("troupe.algorithms.all-reduce", "ring");
        ConfigFactory.invalidateCaches();
        try {
            assertThatThrownBy(Troupe::init)
                    .hasMessageContainingAll("troupe.algorithms.all-reduce", "nearest is troupe.algorithms.allreduce");
        } finally {
            System.clearProperty("troupe.algorithms.all-reduce");
            ConfigFactory.invalidateCaches();
        }
    }

    @Test
    void aJobRunsQuietlyAndANodeWithAnotherSecretIsKeptOut() throws Exception {
        Process seedless = start(1, SECRET, "100ms");
        assertThat(output(seedless)).contains("rank 0 is missing", seed, "troupe.join-timeout");

        Process zero = start(0, SECRET, "2m");
        Process stranger = start(1, "b2".repeat(32), "4s");
        assertThat(output(stranger)).startsWith("could not join \"world\" as rank 1");

        Process one = start(1, SECRET, "2m");
        assertThat(List.of(output(zero), output(one))).containsOnly("sum 3");
    }

    private Process start(int rank, String secret, String timeout) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Dtroupe.node.size=2",
                        "-Dtroupe.node.rank=" + rank,
                        "-Dtroupe.node.seed=" + seed,
                        "-Dtroupe.join-timeout=" + timeout,
                        Job.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(processes.size() + ".txt").toFile());
        builder.environment().put("TROUPE_SECRET", secret);
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    /** All that it printed, but for the JVM's own warnings. */
    private String output(Process process) throws Exception {
        assertThat(process.waitFor()).isZero();
        List<String> lines = Files.readAllLines(directory.resolve(processes.indexOf(process) + ".txt"));
        return String.join(
                "\n",
                lines.stream()
                        .filter(line -> !line.matches("(WARNING:|Picked up) .*"))
                        .toList());
    }
}
