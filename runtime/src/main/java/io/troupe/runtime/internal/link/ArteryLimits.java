package io.troupe.runtime.internal.link;

import java.time.Duration;

/**
 * How much of Artery one link may use.
 *
 * @param payloadBytes the most bytes of the stream in one packet
 * @param packets how many packets may be unacknowledged
 * @param windowBytes how many bytes may be
 * @param ackTimeout how long the peer may acknowledge nothing before the link counts as broken
 */
public record ArteryLimits(int payloadBytes, int packets, int windowBytes, Duration ackTimeout) {
    public static final int MIN_WINDOW_BYTES = 1 << 10;
    public static final int MAX_WINDOW_BYTES = 64 << 20;
    static final int MAX_PACKETS = 64;

    /** Left in each of Artery's frames for its envelope, actor paths and the message around the packet. */
    private static final int ENVELOPE_BYTES = 4 << 10;

    /** A link takes one in this many places of the outbound queue, which the host and other worlds use too. */
    private static final int QUEUE_SHARE = 8;

    /** Packets are small enough that several overlap. */
    private static final int PACKETS_IN_WINDOW = 8;

    /** The limits that suit Artery's {@code maximum-frame-size} and {@code outbound-message-queue-size}. */
    public static ArteryLimits within(long frameBytes, int queueMessages, int windowBytes, Duration ackTimeout) {
        int payloadBytes = (int) Math.min(frameBytes - ENVELOPE_BYTES, windowBytes / PACKETS_IN_WINDOW);
        int packets = Math.max(1, Math.min(MAX_PACKETS, queueMessages / QUEUE_SHARE));
        return new ArteryLimits(payloadBytes, packets, windowBytes, ackTimeout);
    }
}
