package io.troupe.runtime.internal.link;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks for a link's connection to be replaced when it breaks or falls silent. It is told of events and of ticks. */
public final class ConnectionMonitor {
    /** A link is ticked this often within {@code troupe.silence-timeout}, and sends something each time. */
    public static final int TICKS_OF_SILENCE = 5;

    /** How a connection is doing. */
    public enum Health {
        /** It was silent, and has spoken again. */
        ALIVE,
        SILENT,
        BROKEN
    }

    /**
     * News of one connection.
     *
     * @param connection counts from 1, so that news of one that has been replaced can be ignored
     * @param useless whether the connection broke, or the peer spoke on it, and yet it never moved the link on
     */
    public record Report(int connection, Health health, boolean useless, String reason) {}

    private final Consumer<Report> listener;
    private int connection = 1;
    private Health health = Health.ALIVE;
    private boolean greeted;
    private boolean useful;
    private int silentTicks;
    private int patienceTicks = TICKS_OF_SILENCE;

    /** The listener makes the link's connections, and does not block. */
    public ConnectionMonitor(Consumer<Report> listener) {
        this.listener = listener;
    }

    /** The peer has begun to use the connection, which shows that its progress runs. */
    public void onGreeted() {
        greeted = true;
    }

    public void onHeard() {
        useful = true;
        silentTicks = 0;
        patienceTicks = TICKS_OF_SILENCE;
        if (health == Health.SILENT) {
            report(Health.ALIVE, "");
        }
    }

    /** Ticks are counted and not timed, so that a pause of this process is not held against the connection. */
    public void onTick() {
        if (health == Health.ALIVE && ++silentTicks > patienceTicks) {
            // If the next is silent too, the peer is busy in a user's op, and will not be helped by many more.
            patienceTicks *= 2;
            report(Health.SILENT, "fell silent (troupe.silence-timeout)");
        }
    }

    /** {@code cause} is null at the end of the stream. */
    public void onBroken(@Nullable IOException cause) {
        report(Health.BROKEN, cause == null ? "closed" : "broke (" + cause.getMessage() + ")");
    }

    public void onReplaced() {
        connection++;
        greeted = false;
        useful = false;
        health = Health.ALIVE;
        silentTicks = 0;
    }

    private void report(Health now, String reason) {
        health = now;
        listener.accept(new Report(connection, now, !useful && (greeted || now == Health.BROKEN), reason));
    }
}
