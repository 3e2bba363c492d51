package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may not fit an int. */
@SuppressWarnings({"overrides", "EqualsHashCode", "ComparableType"}) // The signatures are Open MPI's.
public final class Count implements Comparable<Object> {
    private long count;

    public Count(long count) {
        this.count = count;
    }

    public long getCount() {
        return count;
    }

    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    /** As in Open MPI, it comes before anything that is not a Count. */
    @Override
    public int compareTo(Object other) {
        return other instanceof Count that ? Long.compare(count, that.count) : -1;
    }
}
