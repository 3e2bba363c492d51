package io.troupe.samples.bench;

import io.troupe.samples.UsageException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One figure to measure: a call, and the bytes that a rank gives it (for each peer, where a call has blocks). */
record Cell(Benchmark benchmark, int bytes) {
    private static final int MAX_BYTES = 1 << 30;
    private static final Pattern SYNTAX = Pattern.compile("([^:]+):([0-9]+)");

    /** Every standard cell that so many ranks can run. */
    static List<Cell> standard(int ranks) {
        return Arrays.stream(Benchmark.values())
                .filter(benchmark -> benchmark.leastRanks() <= ranks)
                .flatMap(benchmark -> benchmark.standardBytes().stream().map(bytes -> new Cell(benchmark, bytes)))
                .toList();
    }

    static Cell parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new UsageException("bench: a cell is NAME:BYTES, such as allreduce:8192, not '" + text + "'");
        }
        Benchmark benchmark = named(parts.group(1));
        BigInteger size = new BigInteger(parts.group(2));
        if (size.compareTo(BigInteger.valueOf(MAX_BYTES)) > 0) {
            throw new UsageException("bench: " + text + " is too large; the limit is " + MAX_BYTES + " bytes");
        }
        int bytes = size.intValue();
        if (bytes % Double.BYTES != 0) {
            throw new UsageException("bench: " + text + " is no whole number of doubles; give a multiple of 8 bytes");
        }
        if (benchmark.hasFixedSize() && !benchmark.standardBytes().contains(bytes)) {
            Cell standard = new Cell(benchmark, benchmark.standardBytes().get(0));
            throw new UsageException("bench: " + benchmark + " has one size; give " + standard + ", not " + text);
        }
        return new Cell(benchmark, bytes);
    }

    private static Benchmark named(String name) {
        return Arrays.stream(Benchmark.values())
                .filter(benchmark -> benchmark.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new UsageException(
                        "bench: no cell is named '" + name + "'; there are " + Arrays.toString(Benchmark.values())));
    }

    int doubles() {
        return bytes / Double.BYTES;
    }

    @Override
    public String toString() {
        return benchmark + ":" + bytes;
    }
}
