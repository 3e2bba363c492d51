package io.troupe.runner.job;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.troupe.runner.trace.Timeline;
import io.troupe.runner.util.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a job on this host, one JVM a rank, and says how it ended. */
public final class LocalJob {
    /** Time to clear up after a signal, beyond the grace period. Past it, the ranks end themselves as orphans. */
    private static final Duration TO_CLEAR_UP = Duration.ofSeconds(3);

    /** Some tools signal both a process and its group, which is not a user pressing Ctrl-C twice. */
    private static final Duration SAME_INTERRUPT = Duration.ofSeconds(1);

    private static final int INTERRUPTED = 130;

    private final JobSpec spec;
    private final BlockingQueue<JobEvent> events = new LinkedBlockingQueue<>();
    private final JobState state;
    private final Console console;
    private final Set<RankFailure> reported = new HashSet<>();
    private final AtomicReference<@Nullable Instant> firstInterrupt = new AtomicReference<>();

    public LocalJob(JobSpec spec) {
        this.spec = spec;
        this.state = new JobState(spec.size(), spec.onLoss());
        this.console = new Console(
                spec.streams(),
                e -> events.add(new JobEvent.Cancelled(1, "cannot pass on the ranks' output: " + e.getMessage())));
    }

    /** Returns the job's exit status, having left no process or file behind. */
    public int run() throws IOException, InterruptedException {
        CountDownLatch finished = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cancelAndAwait(finished), "end-of-job"));
        Signals.handle("INT", this::onInterrupt);
        String sharedMemory =
                spec.firstJvm().property(RankCommands.SHARED_MEMORY_KEY).orElse("/dev/shm");
        try (Workspace workspace = Workspace.create(sharedMemory)) {
            if (workspace.sharedMemory().isEmpty()
                    && spec.firstJvm().property("troupe.link").equals(Optional.of("shm"))) {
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
            if (status == 0 && state.usesTroupe() && state.rank(0).succeeded()) {
                spec.firstJvm().archive().createInBackground();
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

    private void onInterrupt() {
        Instant now = Instant.now();
        Instant first = firstInterrupt.compareAndExchange(null, now);
        if (first == null) {
            System.exit(INTERRUPTED);
        } else if (now.isAfter(first.plus(SAME_INTERRUPT))) {
            events.add(new JobEvent.KillRequested());
        }
    }

    private void cancelAndAwait(CountDownLatch finished) {
        events.add(new JobEvent.Cancelled(INTERRUPTED, "interrupted; the job was ended"));
        try {
            finished.await(spec.gracePeriod().plus(TO_CLEAR_UP).toMillis(), MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Optional<JobEvent.Cancelled> runRanks(Workspace workspace, @Nullable Timeline timeline)
            throws IOException, InterruptedException {
        RankCommands commands = new RankCommands(spec, workspace, timeline);
        List<RankProcess> processes = new CopyOnWriteArrayList<>();
        Signals.forwardTo(processes);
        Supervisor.Starter starter = rank -> {
            try {
                processes.add(RankProcess.start(rank, commands.of(rank), workspace.socket(rank), console, events::add));
            } catch (IOException e) {
                processes.forEach(RankProcess::kill);
                throw new IOException("cannot start rank " + rank + ": " + e.getMessage(), e);
            }
        };
        for (int rank = 0; rank < spec.size(); rank++) {
            starter.start(rank);
        }
        Optional<JobEvent.Cancelled> cancelled =
                new Supervisor(spec, state, processes, events, starter, this::report).supervise();
        console.drain();
        // The last of the output may have been the first that could not be written.
        return cancelled.or(() -> events.stream()
                .filter(JobEvent.Cancelled.class::isInstance)
                .map(JobEvent.Cancelled.class::cast)
                .findFirst());
    }

    private int conclude(Optional<JobEvent.Cancelled> cancelled) {
        if (cancelled.isPresent()) {
            console.say(cancelled.get().reason());
            return cancelled.get().status();
        }
        Optional<RankFailure> blamed = state.blame();
        if (blamed.isEmpty()) {
            reportOthers("");
            return 0;
        }
        RankFailure cause = blamed.get();
        if (cause.status() == 0) {
            console.help(cause.what());
        } else if (cause.kind() == RankFailure.Kind.USAGE) {
            console.say(cause.line());
        } else {
            report(cause, "");
            reportOthers(cause.what());
        }
        return cause.status();
    }

    private void report(RankFailure failure, String sequel) {
        if (reported.add(failure)) {
            console.stackTrace(failure.rank(), failure.stackTrace());
        }
        console.say(failure.line() + sequel);
    }

    /** One line for each different thing that happened to the other ranks. */
    private void reportOthers(String alreadySaid) {
        Set<String> said = new HashSet<>(Set.of(alreadySaid));
        for (RankFailure failure : state.failures()) {
            if (!reported.contains(failure) && said.add(failure.what())) {
                console.say((alreadySaid.isEmpty() ? "" : "then ") + failure.line());
            }
        }
    }
}
