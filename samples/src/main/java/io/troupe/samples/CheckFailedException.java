package io.troupe.samples;

/** A sample's result is wrong. It has no stack trace, so the runner prints one line, and exits with 1. */
public final class CheckFailedException extends RuntimeException {
    /** The message gives what was computed and what was expected. */
    public CheckFailedException(String message) {
        super(message, null, false, false);
    }
}
