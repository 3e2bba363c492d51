package io.troupe.samples.gups;

/** A table dealt to ranks in consecutive blocks, of which the first few have one word more. */
record Blocks(long words, int ranks) {
    long start(int rank) {
        return rank * (words / ranks) + Math.min(rank, words % ranks);
    }

    long length(int rank) {
        return start(rank + 1) - start(rank);
    }

    int ownerOf(long index) {
        long shorter = words / ranks;
        long longer = words % ranks;
        return (int) (index < longer * (shorter + 1) ? index / (shorter + 1) : (index - longer) / shorter);
    }
}
