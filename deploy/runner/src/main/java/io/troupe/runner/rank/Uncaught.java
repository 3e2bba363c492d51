package io.troupe.runner.rank;

import io.troupe.runner.channel.Message;
import io.troupe.runner.channel.Message.Kind;
import io.troupe.runtime.TroupeException;
import io.troupe.samples.UsageException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Puts an uncaught exception into words and an exit status. */
public final class Uncaught {
    /** A chain of causes may be a loop. */
    private static final int MAX_CAUSES = 32;

    private Uncaught() {}

    /** The exit status of a rank that ends with this report. */
    public static int status(Message report) {
        return switch (report.kind()) {
            case HELP -> 0;
            case MISUSED -> 2;
            default -> 1;
        };
    }

    static Message describe(Thread thread, Throwable thrown) {
        Instant now = Instant.now();
        if (thrown instanceof UsageException) {
            Kind kind = thrown instanceof UsageException.HelpRequested ? Kind.HELP : Kind.MISUSED;
            return Message.of(kind, String.valueOf(thrown.getMessage()));
        }
        Kind kind = isConsequence(thrown) ? Kind.LET_DOWN : Kind.THREW;
        return new Message(kind, now, summary(thrown), stackTrace(thread, thrown));
    }

    /** Whether it only says that some rank went away or failed. */
    static boolean isConsequence(Throwable thrown) {
        return causes(thrown).stream()
                .anyMatch(cause -> cause instanceof TroupeException call
                        && switch (call.reason()) {
                            case RANK_LOST, RANK_LEFT, PEER_FAILED, REVOKED, CLOSED -> true;
                            default -> false;
                        });
    }

    private static String summary(Throwable thrown) {
        List<Throwable> causes = causes(thrown);
        String summary = thrown.toString();
        String root = causes.get(causes.size() - 1).toString();
        boolean saysWhy = summary.contains(root) || thrown instanceof TroupeException;
        return saysWhy ? summary : summary + ", caused by " + root;
    }

    private static String stackTrace(Thread thread, Throwable thrown) {
        if (thrown.getStackTrace().length == 0) {
            return "";
        }
        StringWriter trace = new StringWriter().append("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString().stripTrailing();
    }

    private static List<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }
}
