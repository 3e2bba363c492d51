package io.troupe.runner.rank;

import io.troupe.runner.channel.Channel;
import io.troupe.runner.channel.Directories;
import io.troupe.runner.channel.Message;
import io.troupe.runner.channel.Message.Kind;
import java.io.IOException;
import java.nio.file.Path;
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
    /** The system property that holds the path of this rank's {@link Channel}. */
    public static final String SOCKET = "troupe.runner.socket";
    /** The system property that holds the job's shared-memory directory, if the runner made one. */
    public static final String SHARED_MEMORY = "troupe.runner.shared-memory";

    private static final long ORPHAN_POLL_MILLIS = 100;

    private RankMain() {}

    /** The arguments are the user's main class and then its own. */
    public static void main(String[] args) {
        Channel runner;
        try {
            runner = Channel.connect(Path.of(System.getProperty(SOCKET)));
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
        Thread listener = new Thread(() -> listen(runner), "troupe-runner-listener");
        listener.setDaemon(true);
        listener.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> hangUp(runner), "troupe-runner-goodbye"));

        new Program(args[0], List.of(args).subList(1, args.length)).run(runner::send);
    }

    private static void hangUp(Channel runner) {
        runner.send(Message.of(Kind.EXITING));
        // An exiting JVM waits 300 ms for a thread that is blocked in a read.
        runner.close();
    }

    private static void listen(Channel runner) {
        for (Optional<Message> next = runner.receive(); next.isPresent(); next = runner.receive()) {
            Message message = next.get();
            switch (message.kind()) {
                case SEED -> RunnerLauncher.onSeed(message.text());
                case PEER_EXITED -> RunnerLauncher.onPeerExited(message.text());
                default -> runner.send(message);
            }
        }
        // Either the runner is gone or this JVM is exiting, and a shutdown hook could make that take for ever.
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
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            List<Path> leftovers = new ArrayList<>();
            leftovers.add(Path.of(System.getProperty(SOCKET)).getParent());
            Optional.ofNullable(System.getProperty(SHARED_MEMORY)).map(Path::of).ifPresent(leftovers::add);
            leftovers.forEach(Directories::remove);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
