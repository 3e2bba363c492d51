package io.troupe.runner.job;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.troupe.runner.trace.Timeline;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Runs a job on this host, one JVM a rank, and says how it ended. */
public final class Job {
    /** Time to end the ranks after a signal. Past it, they end themselves as orphans. */
    private static final long SHUTDOWN_SECONDS = 6;

    private static final int INTERRUPTED = 130;

    private final JobSpec spec;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Ledger ledger;
    private final Console console;
    private final Set<Failure> reported = new HashSet<>();
    private volatile boolean signalled;

    public Job(JobSpec spec) {
        this.spec = spec;
        this.ledger = new Ledger(spec.size(), spec.keepGoing());
        this.console = new Console(
                spec.tagOutput(),
                e -> events.add(new Event.Cancelled(1, "cannot pass on the ranks' output: " + e.getMessage())));
    }

    /** Returns the job's exit status, having left no process or file behind. */
    public int run() throws IOException, InterruptedException {
        CountDownLatch finished = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cancelAndAwait(finished), "end-of-job"));
        String sharedMemory =
                spec.jvm().property(RankCommands.SHARED_MEMORY_KEY).orElse("/dev/shm");
        try (Workspace workspace = Workspace.create(sharedMemory)) {
            if (workspace.sharedMemory().isEmpty()
                    && spec.jvm().property("troupe.link").equals(Optional.of("shm"))) {
                throw new UsageException("--link shm needs a directory that it can write to, and " + sharedMemory + " ("
                        + RankCommands.SHARED_MEMORY_KEY + ") is not one");
            }
            Timeline timeline = spec.trace().isPresent()
                    ? new Timeline(spec.trace().get(), spec.size(), workspace.directory())
                    : null;
            int status = conclude(runRanks(workspace, timeline));
            if (timeline != null && !write(timeline) && status == 0) {
                return 1;
            }
            if (status == 0 && ledger.usesTroupe()) {
                spec.jvm().archive().createIfMissing(workspace.classList(), () -> signalled);
            }
            return status;
        } finally {
            finished.countDown();
        }
    }

    private boolean write(Timeline timeline) {
        try {
            timeline.write().forEach(console::say);
            return true;
        } catch (IOException e) {
            console.say("cannot write the trace: " + e);
            return false;
        }
    }

    private void cancelAndAwait(CountDownLatch finished) {
        signalled = true;
        events.add(new Event.Cancelled(INTERRUPTED, "interrupted; the job was ended"));
        try {
            finished.await(SHUTDOWN_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<Event.Cancelled> runRanks(Workspace workspace, @Nullable Timeline timeline)
            throws IOException, InterruptedException {
        RankCommands commands = new RankCommands(spec, workspace, timeline);
        List<RankProcess> processes = new ArrayList<>();
        try {
            for (int rank = 0; rank < spec.size(); rank++) {
                processes.add(RankProcess.start(rank, commands.of(rank), workspace.socket(rank), console, events::add));
            }
        } catch (IOException e) {
            processes.forEach(RankProcess::kill);
            throw new IOException("cannot start rank " + processes.size() + ": " + e.getMessage(), e);
        }
        Optional<Event.Cancelled> cancelled = new Supervisor(
                        spec, ledger, processes, events, lost -> report(lost, "; the others keep going"))
                .supervise();
        console.drain();
        // The last of the output may have been the first that could not be written.
        return cancelled.or(() -> events.stream()
                .filter(Event.Cancelled.class::isInstance)
                .map(Event.Cancelled.class::cast)
                .findFirst());
    }

    private int conclude(Optional<Event.Cancelled> cancelled) {
        if (cancelled.isPresent()) {
            console.say(cancelled.get().reason());
            return cancelled.get().status();
        }
        Optional<Failure> blamed = ledger.blame();
        if (blamed.isEmpty()) {
            reportOthers("");
            return 0;
        }
        Failure cause = blamed.get();
        if (cause.status() == 0) {
            console.help(cause.what());
        } else if (cause.kind() == Failure.Kind.USAGE) {
            console.say(cause.line());
        } else {
            report(cause, "");
            reportOthers(cause.what());
        }
        return cause.status();
    }

    private void report(Failure failure, String sequel) {
        if (reported.add(failure)) {
            console.stackTrace(failure.rank(), failure.stackTrace());
        }
        console.say(failure.line() + sequel);
    }

    /** One line for each different thing that happened to the other ranks. */
    private void reportOthers(String alreadySaid) {
        Set<String> said = new HashSet<>(Set.of(alreadySaid));
        for (Failure failure : ledger.failures()) {
            if (!reported.contains(failure) && said.add(failure.what())) {
                console.say((alreadySaid.isEmpty() ? "" : "then ") + failure.line());
            }
        }
    }
}
