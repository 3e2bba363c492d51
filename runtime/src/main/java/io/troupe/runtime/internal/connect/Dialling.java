package io.troupe.runtime.internal.connect;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The timers of one effort to get a connection, and its one handshake. On the connector's thread. */
final class Dialling {
    private static final long FIRST_PAUSE_MILLIS = 4;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    /** A deadline that comes this late shows that this process has stood still, which is not the peer's fault. */
    private static final Duration OWN_PAUSE = Duration.ofSeconds(1);

    private final ConnectorContext context;
    private final Route route;

    private @Nullable Handshake handshake;
    private EventLoop.@Nullable Timer step;
    private EventLoop.@Nullable Timer deadline;
    private int failures;
    private int timeouts;
    private String lastProblem = "it does not answer";

    /** The more {@code failures} there have been, the longer it pauses between dials. */
    Dialling(ConnectorContext context, Route route, int failures) {
        this.failures = failures;
        this.context = context;
        this.route = route;
    }

    /** Starts the time afresh. */
    void giveUpAfter(Duration limit, Consumer<String> then) {
        cancel(deadline);
        long dueNanos = System.nanoTime() + limit.toNanos();
        deadline = context.loop.after(limit, () -> {
            if (System.nanoTime() - dueNanos > OWN_PAUSE.toNanos()) {
                giveUpAfter(limit, then);
            } else {
                then.accept(lastProblem);
            }
        });
    }

    boolean isIdle() {
        return handshake == null;
    }

    /** Whether the peer may accept this rank's own dial at any moment. */
    boolean hasSentProof() {
        return handshake instanceof OutgoingHandshake dial && dial.proofSent();
    }

    void dial() {
        OutgoingHandshake dial = new OutgoingHandshake(context, route);
        replace(dial);
        dial.start();
    }

    /** A handshake may fall silent like any connection. Each gets longer than the last, in case the peer is only slow. */
    void replace(Handshake next) {
        endHandshake();
        handshake = next;
        step = context.loop.after(context.settings.handshakeTimeout().multipliedBy(timeouts + 1L), () -> {
            timeouts++;
            route.onInterrupted("it does not answer");
        });
    }

    void dialLater(String problem) {
        endHandshake();
        lastProblem = problem;
        long pauseMillis = Math.min(FIRST_PAUSE_MILLIS << Math.min(failures++, Short.SIZE), LONGEST_PAUSE_MILLIS);
        step = context.loop.after(Duration.ofMillis(pauseMillis), this::dial);
    }

    void stop() {
        endHandshake();
        cancel(deadline);
    }

    private void endHandshake() {
        cancel(step);
        if (handshake != null) {
            handshake.abandon();
            handshake = null;
        }
    }

    private static void cancel(EventLoop.@Nullable Timer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }
}
