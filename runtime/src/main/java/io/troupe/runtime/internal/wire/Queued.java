package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.roster.Notice;
import java.nio.ByteBuffer;

/** What waits its turn in an {@link Outbox}. */
sealed interface Queued permits Outgoing, Queued.Signal, Queued.News {
    /** A frame with nothing but its kind and id. */
    record Signal(int kind, int id) implements Queued {}

    /** A notice, and what is left to send of its text. */
    record News(Notice notice, ByteBuffer text) implements Queued {}
}
