package io.troupe.runtime;

import io.troupe.datatypes.Datatype;
import java.util.OptionalLong;

/**
 * What a receive or a probe found. Calls that receive no message give {@link #EMPTY}.
 *
 * @param source the sender's rank in the communicator
 * @param bytes the message's packed size
 * @param cancelled whether the request was cancelled before a message matched it
 */
public record Status(int source, int tag, long bytes, boolean cancelled) {
    /** Any source, any tag and no bytes. */
    public static final Status EMPTY = new Status(-1, -1, 0, false);

    /** How many items of a type the message held; empty if no whole number of them has its size. */
    public OptionalLong count(Datatype type) {
        long size = type.size();
        if (size == 0) {
            return bytes == 0 ? OptionalLong.of(0) : OptionalLong.empty();
        }
        return bytes % size == 0 ? OptionalLong.of(bytes / size) : OptionalLong.empty();
    }
}
