package io.troupe.collectives.internal.algorithm.pattern;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A node of the one tree by which shards are summed: the shards from {@code first} up to, but without, {@code end}. A range of
 * n > 1 shards splits after the largest power of two below n, and its sum is left + right.
 */
public record Subtree(int first, int end) {

    public boolean isLeaf() {
        return end - first == 1;
    }

    public Subtree left() {
        return new Subtree(first, split());
    }

    public Subtree right() {
        return new Subtree(split(), end);
    }

    private int split() {
        return first + Integer.highestOneBit(end - first - 1);
    }

    public boolean isWithin(BitSet shards) {
        return shards.nextClearBit(first) >= end;
    }

    /** The fewest nodes, of this one and those below it, that make up the given shards; from left to right. */
    public List<Subtree> covering(BitSet shards) {
        List<Subtree> whole = new ArrayList<>();
        cover(shards, whole);
        return whole;
    }

    private void cover(BitSet shards, List<Subtree> whole) {
        int next = shards.nextSetBit(first);
        if (isWithin(shards)) {
            whole.add(this);
        } else if (next >= 0 && next < end) {
            left().cover(shards, whole);
            right().cover(shards, whole);
        }
    }
}
