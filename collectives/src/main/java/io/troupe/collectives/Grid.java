package io.troupe.collectives;

import io.troupe.collectives.internal.call.Checks;
import io.troupe.collectives.internal.topology.Factoring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable Cartesian grid of ranks, numbered with the last dimension varying fastest. Every method throws {@link
 * IllegalArgumentException} for a rank, dimension or coordinate that it does not have.
 */
public final class Grid implements Topology {
    private final int[] lengths;
    private final boolean[] periodic;
    private final int size;

    private Grid(int[] lengths, boolean[] periodic) {
        long cells = 1;
        for (int length : lengths) {
            cells *= length;
            if (length < 1 || cells > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "lengths " + Arrays.toString(lengths) + " must be positive, with a product that fits an int");
            }
        }
        this.lengths = lengths;
        this.periodic = periodic;
        this.size = (int) cells;
    }

    /** A grid with these lengths, which wraps in no dimension. */
    public static Grid of(int... lengths) {
        return new Grid(lengths.clone(), new boolean[lengths.length]);
    }

    /**
     * A grid of {@code ranks} cells. Lengths given as 0 are chosen as close to one another as they can be, largest first:
     * {@code balanced(12, 0, 0)} is 4 x 3.
     */
    public static Grid balanced(int ranks, int... lengths) {
        return of(Factoring.fillIn(ranks, lengths));
    }

    /** The same lengths, wrapping around in the dimensions marked true. */
    public Grid periodic(boolean... wraps) {
        requireOneEach(wraps.length);
        return new Grid(lengths, wraps.clone());
    }

    /** The number of cells. */
    public int size() {
        return size;
    }

    /** The number of dimensions. */
    public int dimensions() {
        return lengths.length;
    }

    /** The number of cells along a dimension. */
    public int length(int dimension) {
        return lengths[checked(dimension)];
    }

    /** Whether a dimension wraps around. */
    public boolean isPeriodic(int dimension) {
        return periodic[checked(dimension)];
    }

    /** Where a rank is, in a new array. */
    public int[] coordinates(int rank) {
        Checks.rank("cell", rank, size);
        int[] coordinates = new int[lengths.length];
        int rest = rank;
        for (int d = lengths.length - 1; d >= 0; d--) {
            coordinates[d] = rest % lengths[d];
            rest /= lengths[d];
        }
        return coordinates;
    }

    /** The rank at some coordinates, which wrap in the periodic dimensions. */
    public int rank(int... coordinates) {
        requireOneEach(coordinates.length);
        int rank = 0;
        for (int d = 0; d < lengths.length; d++) {
            if (!reaches(d, coordinates[d])) {
                throw new IllegalArgumentException(Arrays.toString(coordinates) + " is outside " + this);
            }
            rank = rank * lengths[d] + Math.floorMod(coordinates[d], lengths[d]);
        }
        return rank;
    }

    /** The rank some steps away along a dimension, or {@link Communicator#NO_RANK} past an edge. */
    public int shift(int rank, int dimension, int steps) {
        int[] coordinates = coordinates(rank);
        long moved = (long) coordinates[checked(dimension)] + steps;
        coordinates[dimension] = Math.floorMod(moved, lengths[dimension]);
        return reaches(dimension, moved) ? rank(coordinates) : Communicator.NO_RANK;
    }

    List<Integer> neighbors(int rank) {
        List<Integer> around = new ArrayList<>();
        for (int d = 0; d < lengths.length; d++) {
            around.add(shift(rank, d, -1));
            around.add(shift(rank, d, 1));
        }
        return List.copyOf(around);
    }

    Grid keeping(boolean[] kept) {
        requireOneEach(kept.length);
        int[] dimensions = IntStream.range(0, kept.length).filter(d -> kept[d]).toArray();
        boolean[] wraps = new boolean[dimensions.length];
        for (int d = 0; d < wraps.length; d++) {
            wraps[d] = periodic[dimensions[d]];
        }
        return new Grid(Arrays.stream(dimensions).map(this::length).toArray(), wraps);
    }

    private boolean reaches(int dimension, long coordinate) {
        return periodic[dimension] || (coordinate >= 0 && coordinate < lengths[dimension]);
    }

    private int checked(int dimension) {
        if (dimension < 0 || dimension >= lengths.length) {
            throw new IllegalArgumentException(this + " has no dimension " + dimension);
        }
        return dimension;
    }

    private void requireOneEach(int given) {
        if (given != lengths.length) {
            throw new IllegalArgumentException(this + " has " + lengths.length + " dimensions, not " + given);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that
                && Arrays.equals(lengths, that.lengths)
                && Arrays.equals(periodic, that.periodic);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(lengths) + Arrays.hashCode(periodic);
    }

    @Override
    public String toString() {
        return IntStream.range(0, lengths.length)
                .mapToObj(d -> lengths[d] + (periodic[d] ? " periodic" : ""))
                .collect(Collectors.joining(" x ", "grid(", ")"));
    }
}
