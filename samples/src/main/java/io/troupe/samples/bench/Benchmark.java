package io.troupe.samples.bench;

import java.util.List;
import java.util.Locale;

/** The calls that can be timed. {@link Trials} prepares each. */
enum Benchmark {
    PINGPONG(8, 1 << 20),
    BARRIER(0),
    BCAST(1 << 20),
    ALLREDUCE(8, 8 << 10, 1 << 20, 32 << 20),
    ALLREDUCE_INIT(8 << 10),
    ALLGATHER(64 << 10),
    ALLTOALL(64 << 10),
    REDUCE_SCATTER(64 << 10),
    PACK_VECTOR(1 << 20),
    FETCH_AND_OP(8),
    ACCUMULATE(1 << 20),
    LOOP_STEP,
    ;

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list
    private final List<Integer> standardBytes;

    Benchmark(Integer... standardBytes) {
        this.standardBytes = List.of(standardBytes);
    }

    /** Its sizes in the standard set. */
    List<Integer> standardBytes() {
        return standardBytes;
    }

    /** Whether its only meaningful size is the standard one. */
    boolean hasFixedSize() {
        return this == BARRIER || this == FETCH_AND_OP;
    }

    int leastRanks() {
        return this == PINGPONG ? 2 : 1;
    }

    /** A pingpong is reported one way, as is the custom. */
    int operationsPerCall() {
        return this == PINGPONG ? 2 : 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
