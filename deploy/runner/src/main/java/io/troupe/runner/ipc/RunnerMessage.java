package io.troupe.runner.ipc;

import java.time.Instant;

/**
 * What a rank and its runner tell each other.
 *
 * @param sent by the clock of the host that both are on
 * @param text cut at {@link #MAX_TEXT} characters, as is {@code detail}
 */
public record RunnerMessage(Kind kind, Instant sent, String text, String detail) {
    public static final int MAX_TEXT = 65_536;

    public RunnerMessage {
        text = cut(text);
        detail = cut(detail);
    }

    public static RunnerMessage of(Kind kind) {
        return of(kind, "");
    }

    public static RunnerMessage of(Kind kind, String text) {
        return new RunnerMessage(kind, Instant.now(), text, "");
    }

    private static String cut(String text) {
        return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) : text;
    }

    public enum Kind {
        /** To a rank: the runner is listening, so the program may start. */
        WELCOME,
        /** To a rank: rank 0's Akka address. */
        SEED,
        /** To a rank of an elastic job: the Akka address of another. */
        MEMBER,
        /** To a rank: the Akka address of a rank whose process has ended. */
        PEER_EXITED,
        /** To a rank, which sends it back. */
        PING,
        /** From a rank: it is in {@code Troupe.init()}, at this Akka address. The detail is how long it may be silent. */
        LISTENING,
        JOINED,
        /** From a rank: it is closing its world. */
        CLOSING,
        /** From a rank: its JVM is running its shutdown hooks. The runner sends it back. */
        EXITING,
        /** From a rank: the help that its arguments asked for. */
        HELP,
        /** From a rank: why its program cannot be started as given. */
        USAGE_ERROR,
        /** From a rank: an uncaught exception of the program's own, with the stack trace as the detail. */
        THREW,
        /** From a rank: as {@link #THREW}, for a call that failed because of another rank. */
        PEER_FAILED
    }
}
