package io.troupe.samples.bench;

import io.troupe.datatypes.Data;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** A cell's two plain arrays on one rank. The input holds small whole numbers, so that every sum is exact. */
final class Operands {
    private static final long MAX_LENGTH = Integer.MAX_VALUE - 8;
    // A prime, so that no chunk or block lands a whole number of periods from its place.
    private static final int PERIOD = 1021;

    final Data in;
    final Data out;

    private final Cell cell;
    private final int rank;
    private final double[] output;

    /** The lengths count blocks of the cell's size. */
    Operands(Cell cell, int rank, int inBlocks, int outBlocks) {
        long inLength = (long) cell.doubles() * inBlocks;
        long outLength = (long) cell.doubles() * outBlocks;
        requireRoom(cell, inLength, outLength);
        double[] input = new double[(int) inLength];
        Arrays.setAll(input, i -> value(rank, i));
        this.cell = cell;
        this.rank = rank;
        this.output = new double[(int) outLength];
        this.in = Data.of(input);
        this.out = Data.of(output);
    }

    private static void requireRoom(Cell cell, long inLength, long outLength) {
        long longest = Math.max(inLength, outLength);
        if (longest > MAX_LENGTH) {
            throw new UsageException(
                    "bench: " + cell + " needs an array of " + longest + " doubles; the limit is " + MAX_LENGTH);
        }
        long needed = (inLength + outLength) * Double.BYTES;
        // A generational collector keeps large arrays in about two thirds of the heap.
        long room = Runtime.getRuntime().maxMemory() / 5 * 3;
        if (needed > room) {
            throw new UsageException("bench: " + cell + " needs " + (needed >> 20) + " MiB of arrays on each rank, and "
                    + "the heap has room for " + (room >> 20) + " MiB; raise it with -J -Xmx");
        }
    }

    double[] output() {
        return output;
    }

    /** What element {@code index} of a rank's input is. Never 0. */
    static double value(int rank, int index) {
        return 1.0 + (double) rank * PERIOD + index % PERIOD;
    }

    /** The sum of element {@code index} over all ranks' input. */
    static double sum(int ranks, int index) {
        return (value(0, index) + value(ranks - 1, index)) * ranks / 2;
    }

    /** A trial of a call that must leave {@code expected(i)} in element i of the output. */
    Trial expecting(IntToDoubleFunction expected, Runnable call) {
        return new Trial(call, () -> {
            Arrays.fill(output, Double.NaN);
            call.run();
            requireOutput(expected);
        });
    }

    void requireOutput(IntToDoubleFunction expected) {
        for (int i = 0; i < output.length; i++) {
            if (output[i] != expected.applyAsDouble(i)) {
                throw new CheckFailedException("bench: " + cell + " left " + output[i] + " in element " + i
                        + " on rank " + rank + ", not " + expected.applyAsDouble(i));
            }
        }
    }
}
