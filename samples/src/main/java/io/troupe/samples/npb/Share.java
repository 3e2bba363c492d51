package io.troupe.samples.npb;

import java.util.stream.IntStream;

/** One rank's block of consecutive indices, up to but not including {@code end}. It is empty if ranks outnumber them. */
public record Share(int start, int end) {
    /** Deals out {@code total} indices as evenly as they go. */
    public static Share of(int total, int rank, int ranks) {
        return new Share((int) ((long) total * rank / ranks), (int) ((long) total * (rank + 1) / ranks));
    }

    /** The length of each rank's share. */
    public static long[] lengths(int total, int ranks) {
        return IntStream.range(0, ranks)
                .mapToLong(rank -> of(total, rank, ranks).length())
                .toArray();
    }

    public int length() {
        return end - start;
    }

    public boolean contains(int index) {
        return index >= start && index < end;
    }
}
