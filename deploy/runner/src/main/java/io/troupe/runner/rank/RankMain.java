package io.troupe.runner.rank;

import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runner.ipc.RunnerMessage.Kind;
import io.troupe.runner.ipc.RunnerSocket;
import io.troupe.runner.util.Daemons;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The main class of each JVM that {@code troupe run} starts. It runs the user's program, keeps the runner informed, and
 * ends the JVM if the runner dies.
 */
public final class RankMain {
    /** The system property that holds the runner's process id. */
    public static final String RUNNER_PID = "troupe.runner.pid";
    /** The system property that holds the path of this rank's {@link RunnerSocket}. */
    public static final String SOCKET = "troupe.runner.socket";
    /** The system property that holds the job's shared-memory directory, if the runner made one. */
    public static final String SHARED_MEMORY = "troupe.runner.shared-memory";
    /** The system property that holds how many milliseconds shutdown hooks have when the rank is made to end. */
    public static final String GRACE_MILLIS = "troupe.runner.grace-millis";
    /** The system property that holds the program's jar as it was named after {@code -jar}, if it was. */
    public static final String JAR = "troupe.runner.jar";

    private static final long ORPHAN_POLL_MILLIS = 100;

    private RankMain() {}

    /** The arguments are the user's main class and then its own. */
    public static void main(String[] args) {
        RunnerSocket runner;
        try {
            runner = RunnerSocket.connect(Path.of(System.getProperty(SOCKET)));
            if (runner.receive().isEmpty()) {
                throw new IOException("the runner hung up");
            }
        } catch (IOException e) {
            if (runnerIsAlive()) {
                System.err.println("troupe: this rank cannot reach its runner: " + e);
                System.exit(1);
            }
            endOrphan();
            return;
        }
        RunnerLauncher.reportTo(runner);
        Daemons.start("troupe-runner-listener", () -> listen(runner));
        // The socket stays open, as the program's own hooks may make calls, and need to hear of a peer's death.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> runner.send(RunnerMessage.of(Kind.EXITING)), "troupe-runner-exit"));

        Program program = new Program(args[0], List.of(args).subList(1, args.length));
        describeAsJavaWould(program);
        program.run(runner::send, UncaughtExceptions::status, gracePeriod());
    }

    /** Programs and libraries find their own name and jar in these properties. */
    private static void describeAsJavaWould(Program program) {
        Optional<String> jar = Optional.ofNullable(System.getProperty(JAR));
        List<String> words = new ArrayList<>(List.of(jar.orElse(program.mainClass())));
        words.addAll(program.arguments());
        System.setProperty("sun.java.command", String.join(" ", words));
        jar.ifPresent(name -> System.setProperty("java.class.path", name));
    }

    private static Duration gracePeriod() {
        return Duration.ofMillis(Long.getLong(GRACE_MILLIS));
    }

    private static void listen(RunnerSocket runner) {
        for (Optional<RunnerMessage> next = runner.receive(); next.isPresent(); next = runner.receive()) {
            RunnerMessage message = next.get();
            switch (message.kind()) {
                case SEED -> RunnerLauncher.onSeed(message.text());
                case MEMBER -> RunnerLauncher.onMember(message.text());
                case PEER_EXITED -> RunnerLauncher.onPeerExited(message.text());
                case EXITING -> runner.stopBlocking();
                default -> runner.send(message);
            }
        }
        // The socket also closes if the program interrupts this thread.
        while (runnerIsAlive()) {
            try {
                Thread.sleep(ORPHAN_POLL_MILLIS);
            } catch (InterruptedException e) {
                // The watch is not the program's to call off.
            }
        }
        endOrphan();
    }

    private static boolean runnerIsAlive() {
        long runner = Long.parseLong(System.getProperty(RUNNER_PID));
        return ProcessHandle.current().parent().filter(p -> p.pid() == runner).isPresent();
    }

    private static void endOrphan() {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
            removeJobDirectoriesAfterExit();
        } finally {
            JvmExit.begin(1, gracePeriod());
        }
    }

    /** Shutdown hooks may still need them. The shell's input is a pipe from this process, and ends when that does. */
    private static void removeJobDirectoriesAfterExit() {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "read -r _; rm -rf -- \"$@\"", "sh"));
        command.add(Path.of(System.getProperty(SOCKET)).resolveSibling("").toString());
        Optional.ofNullable(System.getProperty(SHARED_MEMORY)).ifPresent(command::add);
        try {
            new ProcessBuilder(command).start();
        } catch (IOException noShell) {
            // The next job removes them.
        }
    }
}
