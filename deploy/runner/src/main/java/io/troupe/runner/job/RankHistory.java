package io.troupe.runner.job;

import io.troupe.runner.ipc.RunnerMessage;
import io.troupe.runner.job.RankFailure.Kind;
import io.troupe.runner.rank.UncaughtExceptions;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the runner knows of one rank, and whether that amounts to a failure. */
final class RankHistory {
    private static final int SIGNAL_BASE = 128;

    /** By their numbers on Linux. */
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 6, "SIGABRT", 9, "SIGKILL", 10, "SIGUSR1", 11, "SIGSEGV", 12, "SIGUSR2", 14,
            "SIGALRM", 15, "SIGTERM", 24, "SIGXCPU");

    private final int rank;
    private boolean started;
    private @Nullable String address;
    private boolean joined;
    private boolean exiting;
    private Instant began = Instant.MAX;
    private @Nullable RunnerMessage uncaught;
    private @Nullable Integer status;
    private boolean excused;
    private @Nullable String frozenFor;

    RankHistory(int rank) {
        this.rank = rank;
    }

    void onMessage(RunnerMessage message) {
        switch (message.kind()) {
            case WELCOME -> started = true;
            case LISTENING -> address = message.text();
            case JOINED -> joined = true;
            case CLOSING -> beganLeaving(message.sent());
            case EXITING -> {
                exiting = true;
                beganLeaving(message.sent());
            }
            case HELP, USAGE_ERROR, THREW, PEER_FAILED -> {
                if (uncaught == null && !excused) {
                    uncaught = message;
                    beganLeaving(message.sent());
                }
            }
            default -> {}
        }
    }

    void onExit(int exitStatus, Instant when) {
        status = exitStatus;
        beganLeaving(when);
    }

    /** The runner is killing this rank because it has not answered for this long. */
    void onFrozen(String time) {
        frozenFor = time;
        beganLeaving(Instant.now());
    }

    private void beganLeaving(Instant when) {
        began = when.isBefore(began) ? when : began;
    }

    /** The runner is ending this rank, so what it does from now on is not its fault. */
    void excuse() {
        excused = true;
    }

    int rank() {
        return rank;
    }

    /** Its Akka address, once it has called {@code Troupe.init()}. */
    Optional<String> address() {
        return Optional.ofNullable(address);
    }

    boolean joined() {
        return joined;
    }

    boolean exiting() {
        return exiting;
    }

    /** Its JVM gave up by itself, as another with the same options would. */
    boolean couldNotStart() {
        return !started && status != null && status <= SIGNAL_BASE;
    }

    boolean running() {
        return status == null;
    }

    boolean succeeded() {
        return status != null && status == 0 && uncaught == null;
    }

    /** @param awaited whether any rank has called {@code Troupe.init()}, which needs them all */
    Optional<RankFailure> failure(boolean awaited) {
        if (uncaught != null) {
            return Optional.of(thrown(uncaught));
        }
        if (status == null || excused) {
            return Optional.empty();
        }
        boolean absent = awaited && !joined;
        String when = absent ? " before joining the world" : "";
        if (status == 0) {
            String what = "exited with status 0" + when + ", which the other ranks are waiting for";
            return absent ? Optional.of(new RankFailure(rank, Kind.ABSENT, began, 1, what, "")) : Optional.empty();
        }
        String signal = SIGNALS.get(status - SIGNAL_BASE);
        Kind kind = exiting && signal == null ? Kind.FAILED : Kind.DIED;
        return Optional.of(new RankFailure(rank, kind, began, status, ending(status, signal) + when, ""));
    }

    private String ending(int exitStatus, @Nullable String signal) {
        if (frozenFor != null) {
            return "did not answer for " + frozenFor + " (troupe.unreachable-timeout), and was killed";
        }
        if (signal != null) {
            return "was killed by " + signal + " (status " + exitStatus + ")";
        }
        if (!started) {
            return "did not start: its JVM exited with status " + exitStatus;
        }
        return (exiting ? "exited" : "halted") + " with status " + exitStatus;
    }

    private RankFailure thrown(RunnerMessage report) {
        Kind kind =
                switch (report.kind()) {
                    case THREW -> Kind.FAILED;
                    case PEER_FAILED -> Kind.PEER_FAILED;
                    default -> Kind.USAGE;
                };
        // A stall report has many lines, which the stack trace shows.
        String summary = report.detail().isEmpty()
                ? report.text()
                : report.text().lines().findFirst().orElse("");
        String what = kind == Kind.USAGE ? report.text() : "failed: " + summary;
        return new RankFailure(rank, kind, began, UncaughtExceptions.status(report), what, report.detail());
    }
}
