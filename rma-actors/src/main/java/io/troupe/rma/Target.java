package io.troupe.rma;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Datatype;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The items that an operation touches in some rank's window. A displacement counts <em>that rank's</em> displacement
 * unit; in a dynamic window it is an address. Immutable.
 */
public final class Target {
    final int rank;
    final long displacement;
    final long count;
    final @Nullable Datatype type;

    private Target(int rank, long displacement, long count, @Nullable Datatype type) {
        this.rank = rank;
        this.displacement = displacement;
        this.count = count;
        this.type = type;
    }

    /**
     * Consecutive elements, as many and of the same type as in the caller's data, however that is laid out. Data with
     * elements of several types keeps its own layout.
     *
     * @param rank a rank of the window; or {@link Communicator#NO_RANK}, for which an operation does nothing
     */
    public static Target at(int rank, long displacement) {
        return new Target(rank, displacement, 0, null);
    }

    /**
     * {@code count} items of a type, whose origin is at the displacement.
     *
     * @throws IllegalArgumentException if the count is negative
     */
    public static Target at(int rank, long displacement, long count, Datatype type) {
        if (count < 0) {
            throw new IllegalArgumentException("the target's count is " + count + ", but may not be negative");
        }
        return new Target(rank, displacement, count, Objects.requireNonNull(type));
    }

    @Override
    public String toString() {
        return (type == null ? "" : count + " x " + type + " at ") + "displacement " + displacement + " of rank "
                + rank;
    }
}
