package io.troupe.collectives.internal.algorithm.pattern;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Sizes;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/**
 * A block cut into consecutive pieces.
 *
 * @param cuts where piece i starts within the block; one past the last piece gives the end
 */
public record Pieces(Block whole, IntToLongFunction cuts) {
    public static Pieces of(Block whole, Sizes sizes) {
        return new Pieces(whole, sizes::offset);
    }

    /** Pieces that start at multiples of {@code unit} and differ by at most one unit. */
    public static Pieces even(Block whole, int count, long unit) {
        long units = whole.bytes() / unit;
        return new Pieces(
                whole, i -> i == count ? whole.bytes() : unit * (units / count * i + Math.min(i, units % count)));
    }

    /** Where each stretch of at most {@code length} starts in so many bytes. Zero bytes are one empty stretch. */
    public static long[] starts(long bytes, long length) {
        return LongStream.iterate(0, at -> at == 0 || at < bytes, at -> at + length)
                .toArray();
    }

    public Block get(int piece) {
        return range(piece, piece + 1);
    }

    /** The pieces from {@code first} up to, but without, {@code end}. */
    public Block range(int first, int end) {
        long start = cuts.applyAsLong(first);
        return whole.slice(start, cuts.applyAsLong(end) - start);
    }

    /** The same cuts in another block. */
    public Pieces over(Block other) {
        return new Pieces(other, cuts);
    }
}
