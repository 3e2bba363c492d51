package io.troupe.collectives.io.internal;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.RunVisitor;
import java.util.BitSet;

/**
 * Finds which bytes of a stripe some share touches, a bit for each. Adding up sizes would not do: shares that overlap
 * could hide a hole. Closely spaced runs are marked a word at a time, so a cyclic layout costs no step for each element.
 */
final class Coverage implements RunVisitor {
    private final long[] words;

    private Coverage(int bytes) {
        words = new long[(bytes + Long.SIZE - 1) / Long.SIZE];
    }

    static BitSet of(Stripe stripe) {
        Coverage coverage = new Coverage(stripe.length());
        stripe.shares().forEach(share -> share.visit(stripe.start(), coverage));
        return BitSet.valueOf(coverage.words);
    }

    @Override
    public void runs(long offset, long length, long count, long stride, Element element) {
        if (count > 1 && stride < Long.SIZE) {
            long comb = (1L << length) - 1;
            for (long filled = stride; filled < Long.SIZE; filled *= 2) {
                comb |= comb << filled;
            }
            mark((int) offset, (int) (offset + (count - 1) * stride + length), comb, (int) stride);
        } else {
            for (long run = 0, at = offset; run < count; run++, at += stride) {
                mark((int) at, (int) (at + length), -1L, 1);
            }
        }
    }

    /** Marks a range with a pattern that repeats every {@code period} bits, of which {@code comb} is the first word. */
    private void mark(int from, int to, long comb, int period) {
        int first = from / Long.SIZE;
        int last = (to - 1) / Long.SIZE;
        long head = -1L << (from % Long.SIZE);
        long tail = -1L >>> Math.floorMod(-to, Long.SIZE);
        if (first == last) {
            words[first] |= pattern(first, from, comb, period) & head & tail;
            return;
        }
        words[first] |= pattern(first, from, comb, period) & head;
        words[last] |= pattern(last, from, comb, period) & tail;
        // Words this far apart get the same bits. It is 1 for the usual periods, which are powers of two.
        int cycle = period / Integer.lowestOneBit(period);
        for (int start = first + 1; start <= first + cycle && start < last; start++) {
            long bits = pattern(start, from, comb, period);
            for (int word = start; word < last; word += cycle) {
                words[word] |= bits;
            }
        }
    }

    private static long pattern(int word, int from, long comb, int period) {
        int phase = Math.floorMod(word * Long.SIZE - from, period);
        return (comb >>> phase) | (comb << (period - phase));
    }
}
