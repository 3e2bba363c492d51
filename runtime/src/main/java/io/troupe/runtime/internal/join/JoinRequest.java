package io.troupe.runtime.internal.join;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.NodeId;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A checked wish to join a world.
 *
 * @param rank empty to take any
 * @param waitsForName whether it waits, rather than fails, while a world of its name is open without it
 * @param spent how much of the join timeout has gone already
 * @param registrar the node that all members have agreed to apply to; empty for the cluster's oldest
 */
public record JoinRequest(
        String name, int size, OptionalInt rank, boolean waitsForName, Duration spent, Optional<NodeId> registrar) {
    private static final int LONGEST_NAME = 200;

    public JoinRequest {
        checkName(name);
        if (size < 1 || size > Candidate.MAX_SIZE) {
            throw new IllegalArgumentException(
                    "a world's size must be from 1 to " + Candidate.MAX_SIZE + ", not " + size);
        }
        if (rank.isPresent() && (rank.getAsInt() < 0 || rank.getAsInt() >= size)) {
            throw new IllegalArgumentException("rank " + rank.getAsInt() + " is outside a world of " + size);
        }
    }

    public JoinRequest(String name, int size, OptionalInt rank) {
        this(name, size, rank, true, Duration.ZERO, Optional.empty());
    }

    public static void checkName(String name) {
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw new IllegalArgumentException(
                    "a world's name must have from 1 to " + LONGEST_NAME + " characters, not " + name.length());
        }
    }

    public TroupeException failure(TroupeException.Reason reason, String why) {
        return failure(reason, why, null);
    }

    public TroupeException failure(TroupeException.Reason reason, String why, @Nullable Throwable cause) {
        String as = rank.isPresent() ? " as rank " + rank.getAsInt() : "";
        return new TroupeException(reason, -1, "could not join \"" + name + "\"" + as + ": " + why, cause);
    }
}
