package io.troupe.runtime.internal.link.stream;

import io.troupe.runtime.internal.progress.Clock;

/**
 * How many bytes of a link may be unacknowledged: a little more than the network holds. More would only wait in the socket, where
 * a small message cannot pass them. It times one acknowledgement at a time, and is told of the clock.
 */
final class SendWindow {
    /** An acknowledgement costs each side a system call, so on a fast link one is asked for only this often. */
    private static final long ASK_NANOS = 1_000_000;

    private static final int MIN_ASK_BYTES = 256 << 10;
    private static final int MAX_ASK_BYTES = 2 << 20;

    static final int MIN_BYTES = 1 << 20;
    static final int MAX_BYTES = 16 << 20;

    private static final long NONE = Long.MAX_VALUE;

    private int bytes = MIN_BYTES;
    private int askBytes = MIN_ASK_BYTES;
    private long shortestTripNanos = NONE;
    private long timedPosition = NONE;
    private long timedSinceNanos;
    private long timedBytes;

    int bytes() {
        return bytes;
    }

    /** After so many bytes an acknowledgement is asked for. */
    int askBytes() {
        return askBytes;
    }

    /** An acknowledgement of this position has been asked for, with {@code inFlight} bytes up to it. */
    void onAsked(long position, long inFlight, Clock clock) {
        if (timedPosition == NONE) {
            timedPosition = position;
            timedBytes = inFlight;
            timedSinceNanos = clock.nanos();
        }
    }

    void onAcknowledged(long position, Clock clock) {
        if (position < timedPosition) {
            return;
        }
        timedPosition = NONE;
        long tripNanos = Math.max(1, clock.nanos() - timedSinceNanos);
        shortestTripNanos = Math.min(shortestTripNanos, tripNanos);
        if (timedBytes >= MIN_ASK_BYTES) {
            askBytes = (int) Math.min(MAX_ASK_BYTES, Math.max(MIN_ASK_BYTES, timedBytes * ASK_NANOS / tripNanos));
        }
        // What the network would hold at the rate that was seen, were nothing queued. The margin finds a higher rate.
        double held = (double) timedBytes * shortestTripNanos / tripNanos;
        int wanted = (int) Math.min(MAX_BYTES, Math.max(MIN_BYTES, 1.25 * held + 2 * askBytes));
        if (wanted > bytes) {
            bytes = wanted;
        } else if (timedBytes > bytes - 2 * askBytes) {
            // Only a sender that filled the window has learned anything about the network's rate.
            bytes -= (bytes - wanted) / 8;
        }
    }

    /** A route may get longer, so the shortest trip is slowly forgotten. */
    void onTick() {
        shortestTripNanos += shortestTripNanos == NONE ? 0 : shortestTripNanos / 64;
    }

    void onNewConnection() {
        shortestTripNanos = NONE;
        timedPosition = NONE;
    }
}
