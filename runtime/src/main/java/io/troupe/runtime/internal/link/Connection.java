package io.troupe.runtime.internal.link;

/** What carries a link for a time. A link outlives it, and goes on over the next. */
public sealed interface Connection permits Pipe, PacketChannel {
    /** Drops it at once. What was on its way may be lost. */
    void abort();
}
