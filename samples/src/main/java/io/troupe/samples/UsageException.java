package io.troupe.samples;

/** A sample cannot start with the arguments it was given. The runner prints the message once and exits with 2. */
public class UsageException extends RuntimeException {
    /** The message is one line that names the argument and what is wrong with it. */
    public UsageException(String message) {
        super(message, null, false, false);
    }

    /** The arguments asked for help, which is the message. The runner prints it once and exits with 0. */
    public static final class HelpRequested extends UsageException {
        HelpRequested(String help) {
            super(help);
        }
    }
}
