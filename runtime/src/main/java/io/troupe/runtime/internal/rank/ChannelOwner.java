package io.troupe.runtime.internal.rank;

import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Envelope;
import java.util.List;

/** Hears what happens to a {@link Channel}, for the actors that use it. */
public interface ChannelOwner {
    /** The world is closing, and waits for the channel to be closed. */
    void onDeparture();

    /** Nothing more arrives. */
    void onRetired();

    /** Every call has failed, and every later one will. */
    void onBroken(Failure why);

    /** A member has closed the channel, departed or been lost. Only a rank that is connected to it is sure to hear. */
    default void onMemberLeft(int member) {}

    /** Whether the owner answers its members until all have finished, so that the rank cannot depart before. */
    default boolean servesUntilRetired() {
        return false;
    }

    /** Whether it has taken a tagged message for itself, so that no receive will match it. Also after closing. */
    default boolean takes(int source, Envelope envelope) {
        return false;
    }

    /** Some rank of the world has been lost or removed, or has exited. */
    default void onRankAbsent() {}

    default void onBallot(int from, Notice.Voting voting) {}

    /** The members that hold this rank's {@link ChannelOperation#awaitedResource}. */
    default List<Integer> holders() {
        return List.of();
    }
}
