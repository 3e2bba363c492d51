package io.troupe.runtime.internal.link.artery;

import java.time.Duration;

/**
 * How much of Artery one link may use.
 *
 * @param payloadBytes the most stream bytes in one packet
 * @param credit how much may be on its way in each direction
 * @param ackTimeout how long the peer may acknowledge nothing before the link counts as broken
 */
public record ArteryLimits(int payloadBytes, Credit credit, Duration ackTimeout) {
    /** Left in each of Artery's frames for its envelope, actor paths and the message around the packet. */
    private static final int ENVELOPE_BYTES = 4 << 10;

    /** A link takes one in this many places of the outbound queue, which the host and other worlds use too. */
    private static final int QUEUE_SHARE = 8;

    /** Packets are small enough that several overlap. */
    private static final int PACKETS_IN_WINDOW = 8;

    /** The limits that suit Artery's {@code maximum-frame-size} and {@code outbound-message-queue-size}. */
    public static ArteryLimits within(long frameBytes, int queueMessages, int windowBytes, Duration ackTimeout) {
        int payloadBytes = (int) Math.min(frameBytes - ENVELOPE_BYTES, windowBytes / PACKETS_IN_WINDOW);
        int packets = Math.max(1, Math.min(Credit.MAX_PACKETS, queueMessages / QUEUE_SHARE));
        return new ArteryLimits(payloadBytes, new Credit(packets, windowBytes), ackTimeout);
    }
}
