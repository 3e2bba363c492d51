package io.troupe.samples.npb;

import io.troupe.collectives.Communicator;
import io.troupe.samples.CheckFailedException;
import java.util.Locale;
import java.util.function.Consumer;

/** A job's output and checks. Every rank makes the same calls with the same values, and rank 0 speaks for all. */
public final class Report {
    private final Consumer<String> out;
    private final long startNanos = System.nanoTime();

    public Report(Communicator world, Consumer<String> out) {
        this.out = world.rank() == 0 ? out : line -> {};
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of every job
    public void print(String format, Object... values) {
        out.accept(String.format(Locale.ROOT, format, values));
    }

    /** Throws a {@link CheckFailedException} unless the value is within a relative tolerance of the expected one. */
    public static void requireClose(String what, double value, double expected, double tolerance) {
        if (!(Math.abs(value - expected) <= tolerance * Math.abs(expected))) {
            throw new CheckFailedException(
                    what + " is " + value + ", not " + expected + " within a relative " + tolerance);
        }
    }

    /** Throws a {@link CheckFailedException} unless the value is the expected one. */
    public static void requireEqual(String what, long value, long expected) {
        if (value != expected) {
            throw new CheckFailedException(what + " is " + value + ", not " + expected);
        }
    }

    /** The last lines of a job whose checks have all passed. */
    public void verified() {
        print("time = %.2f s", (double) (System.nanoTime() - startNanos) / 1e9);
        print("VERIFIED");
    }
}
