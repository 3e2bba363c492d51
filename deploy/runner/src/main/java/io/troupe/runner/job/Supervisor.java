package io.troupe.runner.job;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runner.ipc.RunnerMessage.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Follows the ranks of a job until all have ended, passes news between them, and ends them when it must. */
final class Supervisor {
    /** How long survivors have to notice a failure and say what it did to them. */
    private static final Duration TO_REPORT = Duration.ofSeconds(3);
    /** How long a killed JVM may take to end. */
    private static final Duration TO_DIE = Duration.ofSeconds(20);

    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int TIMED_OUT = 124;

    /** Starts a rank, and adds it to the processes. */
    interface Starter {
        void start(int rank) throws IOException;
    }

    private final JobSpec spec;
    private final JobState state;
    private final List<RankProcess> processes;
    private final BlockingQueue<JobEvent> events;
    private final Starter starter;
    private final Replacements replacements;
    private final BiConsumer<RankFailure, String> onLoss;
    private final long startedNanos = System.nanoTime();
    private final Watchdog watchdog;
    private long tickedNanos = startedNanos;
    private JobEvent.@Nullable Cancelled cancelled;
    private boolean killRequested;

    /** {@code onLoss} hears of each failure that the job goes on after, and how. */
    Supervisor(
            JobSpec spec,
            JobState state,
            List<RankProcess> processes,
            BlockingQueue<JobEvent> events,
            Starter starter,
            BiConsumer<RankFailure, String> onLoss) {
        this.starter = starter;
        this.replacements = new Replacements(spec.size());
        this.spec = spec;
        this.state = state;
        this.processes = processes;
        this.events = events;
        this.onLoss = onLoss;
        this.watchdog = new Watchdog(
                spec.size(),
                rank -> processes.get(rank).send(RunnerMessage.of(Kind.PING)),
                rank -> processes.get(rank).cpuTime());
    }

    /** Returns when no rank is left, with the reason if the job was ended from outside. */
    Optional<JobEvent.Cancelled> supervise() throws InterruptedException {
        while (!allEnded() && !state.mustEnd() && !state.isOver() && cancelled == null) {
            Duration left = spec.timeout()
                    .map(limit -> limit.minus(since(startedNanos)))
                    .orElse(TICK);
            if (left.isNegative()) {
                cancelled = timedOut(spec.timeout().orElseThrow());
            } else {
                handleNext(Collections.min(List.of(left, TICK.minus(since(tickedNanos)))));
                killFrozenRanks();
            }
        }
        handleUntil(() -> cancelled != null || state.cannotForm() || state.isOver(), TO_REPORT);
        endRanks();
        return Optional.ofNullable(cancelled);
    }

    private JobEvent.Cancelled timedOut(Duration limit) {
        String running = state.running().stream()
                .map(history -> Integer.toString(history.rank()))
                .collect(joining(", "));
        return new JobEvent.Cancelled(
                TIMED_OUT,
                "the job timed out after " + seconds(limit) + " (--timeout); ranks still running: " + running);
    }

    private void endRanks() throws InterruptedException {
        if (allEnded()) {
            return;
        }
        for (RankHistory history : state.running()) {
            // One that is exiting already keeps its own status, and may be the first cause.
            if (!history.exiting()) {
                history.excuse();
            }
            processes.get(history.rank()).terminate();
        }
        handleUntil(() -> killRequested, spec.gracePeriod());
        state.running().forEach(RankHistory::excuse);
        processes.forEach(RankProcess::kill);
        handleUntil(() -> false, TO_DIE);
    }

    /** A frozen rank would hold up the others for ever. Its death is the verdict that lets them fail or go on. */
    private void killFrozenRanks() {
        Duration elapsed = since(tickedNanos);
        if (elapsed.compareTo(TICK) >= 0) {
            tickedNanos = System.nanoTime();
            watchdog.onTick(elapsed).forEach((rank, limit) -> {
                state.rank(rank).onFrozen(seconds(limit));
                processes.get(rank).kill();
            });
        }
    }

    private static String seconds(Duration time) {
        return (time.toMillis() % 1000 == 0 ? "" + time.toSeconds() : "" + time.toMillis() / 1000.0) + " s";
    }

    private void handleUntil(BooleanSupplier done, Duration limit) throws InterruptedException {
        long began = System.nanoTime();
        while (!allEnded() && !done.getAsBoolean() && since(began).compareTo(limit) < 0) {
            handleNext(limit.minus(since(began)));
        }
    }

    private void handleNext(Duration limit) throws InterruptedException {
        JobEvent event = events.poll(limit.toNanos(), NANOSECONDS);
        if (event instanceof JobEvent.Received received) {
            onMessage(received.rank(), received.message());
        } else if (event instanceof JobEvent.Exited exited) {
            onExit(exited);
        } else if (event instanceof JobEvent.Cancelled reason && cancelled == null) {
            cancelled = reason;
        } else if (event instanceof JobEvent.KillRequested) {
            killRequested = true;
        }
    }

    private void onMessage(int rank, RunnerMessage message) {
        state.rank(rank).onMessage(message);
        watchdog.onHeard(rank);
        if (message.kind() == Kind.LISTENING) {
            watchdog.watch(rank, Duration.parse(message.detail()));
            introduce(rank);
        } else if (message.kind() == Kind.EXITING) {
            processes.get(rank).send(message);
        }
    }

    /** Each rank listens on a free port of its own choice, so rank 0's has to be passed on. */
    private void introduce(int newcomer) {
        if (spec.isElastic()) {
            introduceToAll(state.rank(newcomer));
            return;
        }
        state.rank(0).address().ifPresent(seed -> {
            // A rank that is not yet in Troupe.init() may not even be connected.
            for (RankHistory history : state.running()) {
                if (history.address().isPresent() && (newcomer == 0 || newcomer == history.rank())) {
                    processes.get(history.rank()).send(RunnerMessage.of(Kind.SEED, seed));
                }
            }
        });
    }

    private void introduceToAll(RankHistory newcomer) {
        for (RankHistory other : state.running()) {
            other.address().ifPresent(address -> {
                processes.get(newcomer.rank()).send(RunnerMessage.of(Kind.MEMBER, address));
                processes
                        .get(other.rank())
                        .send(RunnerMessage.of(Kind.MEMBER, newcomer.address().orElseThrow()));
            });
        }
    }

    /** Returns what to say of it. */
    private String replace() {
        if (!replacements.take(System.nanoTime())) {
            return "; it is not replaced, as " + replacements.mostInAMinute() + " ranks have been in the last minute";
        }
        int rank = state.add();
        try {
            starter.start(rank);
        } catch (IOException e) {
            state.rank(rank).excuse();
            state.rank(rank).onExit(1, Instant.now());
            cancelled = new JobEvent.Cancelled(1, String.valueOf(e.getMessage()));
        }
        return "; rank " + rank + " replaces it";
    }

    private void onExit(JobEvent.Exited exited) {
        RankHistory history = state.rank(exited.rank());
        history.onExit(exited.status(), exited.when());
        watchdog.forget(exited.rank());
        history.address().ifPresent(address -> {
            RunnerMessage notice = RunnerMessage.of(Kind.PEER_EXITED, address);
            state.running().forEach(survivor -> processes.get(survivor.rank()).send(notice));
        });
        Optional<RankFailure> failure = history.failure(state.usesTroupe());
        if (cancelled == null && state.needsReplacing(history)) {
            onLoss.accept(failure.orElseThrow(), replace());
        } else if (!allEnded() && !state.mustEnd() && cancelled == null) {
            failure.ifPresent(lost -> onLoss.accept(lost, "; the others keep going"));
        }
    }

    private boolean allEnded() {
        return state.running().isEmpty();
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
