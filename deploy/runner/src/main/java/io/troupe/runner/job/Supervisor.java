package io.troupe.runner.job;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import io.troupe.runner.channel.Message;
import io.troupe.runner.channel.Message.Kind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the ranks of a job until all have ended, passes news between them, and ends them when it must. */
final class Supervisor {
    /** How long survivors have to notice a failure and say what it did to them. */
    private static final Duration TO_REPORT = Duration.ofSeconds(3);
    /** How long shutdown hooks have before the JVM is killed. */
    private static final Duration TO_SHUT_DOWN = Duration.ofSeconds(3);
    /** How long a killed JVM may take to end. */
    private static final Duration TO_DIE = Duration.ofSeconds(20);

    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int TIMED_OUT = 124;

    private final JobSpec spec;
    private final Ledger ledger;
    private final List<RankProcess> processes;
    private final BlockingQueue<Event> events;
    private final Consumer<Failure> onLoss;
    private final long startedNanos = System.nanoTime();
    private final Watchdog watchdog;
    private long tickedNanos = startedNanos;
    private Event.@Nullable Cancelled cancelled;

    /** {@code onLoss} hears of each failure that the job goes on after. */
    Supervisor(
            JobSpec spec,
            Ledger ledger,
            List<RankProcess> processes,
            BlockingQueue<Event> events,
            Consumer<Failure> onLoss) {
        this.spec = spec;
        this.ledger = ledger;
        this.processes = processes;
        this.events = events;
        this.onLoss = onLoss;
        this.watchdog = new Watchdog(spec.size(), rank -> processes.get(rank).send(Message.of(Kind.PING)));
    }

    /** Returns when no rank is left, with the reason if the job was ended from outside. */
    Optional<Event.Cancelled> supervise() throws InterruptedException {
        while (!allEnded() && !ledger.doomed() && cancelled == null) {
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
        handleUntil(() -> cancelled != null || ledger.cannotForm(), TO_REPORT);
        endRanks();
        return Optional.ofNullable(cancelled);
    }

    private Event.Cancelled timedOut(Duration limit) {
        String running = ledger.running().stream()
                .map(history -> Integer.toString(history.rank()))
                .collect(joining(", "));
        return new Event.Cancelled(
                TIMED_OUT,
                "the job timed out after " + seconds(limit) + " (--timeout); ranks still running: " + running);
    }

    private void endRanks() throws InterruptedException {
        if (allEnded()) {
            return;
        }
        for (RankHistory history : ledger.running()) {
            // One that is exiting already keeps its own status, and may be the first cause.
            if (!history.exiting()) {
                history.excuse();
            }
            processes.get(history.rank()).terminate();
        }
        handleUntil(() -> false, TO_SHUT_DOWN);
        ledger.running().forEach(RankHistory::excuse);
        processes.forEach(RankProcess::kill);
        handleUntil(() -> false, TO_DIE);
    }

    /** A frozen rank would hold up the others for ever. Its death is the verdict that lets them fail or go on. */
    private void killFrozenRanks() {
        Duration elapsed = since(tickedNanos);
        if (elapsed.compareTo(TICK) >= 0) {
            tickedNanos = System.nanoTime();
            watchdog.onTick(elapsed).forEach((rank, limit) -> {
                ledger.rank(rank).onFrozen(seconds(limit));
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

    private boolean handleNext(Duration limit) throws InterruptedException {
        Event event = events.poll(limit.toNanos(), NANOSECONDS);
        if (event instanceof Event.Heard heard) {
            onMessage(heard.rank(), heard.message());
        } else if (event instanceof Event.Exited exited) {
            onExit(exited);
        } else if (event instanceof Event.Cancelled reason && cancelled == null) {
            cancelled = reason;
        }
        return event != null;
    }

    private void onMessage(int rank, Message message) {
        ledger.rank(rank).onMessage(message);
        watchdog.onHeard(rank);
        if (message.kind() == Kind.LISTENING) {
            watchdog.watch(rank, Duration.parse(message.detail()));
            introduce(rank);
        } else if (message.kind() == Kind.EXITING && !spec.keepGoing()) {
            // It has hung up, and its shutdown hooks may take their time.
            watchdog.forget(rank);
        }
    }

    /** Each rank listens on a free port of its own choice, so rank 0's has to be passed on. */
    private void introduce(int newcomer) {
        ledger.rank(0).address().ifPresent(seed -> {
            // A rank that is not yet in Troupe.init() may not even be connected.
            for (RankHistory history : ledger.running()) {
                if (history.address().isPresent() && (newcomer == 0 || newcomer == history.rank())) {
                    processes.get(history.rank()).send(Message.of(Kind.SEED, seed));
                }
            }
        });
    }

    private void onExit(Event.Exited exited) {
        RankHistory history = ledger.rank(exited.rank());
        history.onExit(exited.status(), exited.when());
        watchdog.forget(exited.rank());
        history.address().ifPresent(address -> {
            Message notice = Message.of(Kind.PEER_EXITED, address);
            ledger.running().forEach(survivor -> processes.get(survivor.rank()).send(notice));
        });
        if (!allEnded() && !ledger.doomed() && cancelled == null) {
            history.failure(ledger.usesTroupe()).ifPresent(onLoss);
        }
    }

    private boolean allEnded() {
        return ledger.running().isEmpty();
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }
}
