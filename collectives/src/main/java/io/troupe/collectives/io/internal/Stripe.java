package io.troupe.collectives.io.internal;

import java.util.List;
import java.util.Optional;

/**
 * A stretch of the file that fits one buffer, with the part of it that each rank touches.
 *
 * @param end just past the last byte touched, as {@code start} is the first
 */
record Stripe(long start, long end, List<Footprint> shares) {
    /**
     * The next stripe of some ascending footprints, from a file offset on. It skips what none of them touches, and never
     * crosses a multiple of {@code limit}. Where they overlap it is cut shorter, so that the shares together fit too.
     */
    static Optional<Stripe> next(List<Footprint> footprints, long from, int limit) {
        long start = Tiling.MAX_FILE_BYTES;
        for (Footprint footprint : footprints) {
            Footprint rest = footprint.within(from, start);
            start = rest.isEmpty() ? start : rest.start();
        }
        if (start == Tiling.MAX_FILE_BYTES) {
            return Optional.empty();
        }
        Stripe stripe = between(footprints, start, start - start % limit + limit);
        while (stripe.bytes() > limit && stripe.length() > 1) {
            stripe = between(footprints, start, start + stripe.length() / 2);
        }
        return Optional.of(stripe);
    }

    private static Stripe between(List<Footprint> footprints, long start, long bound) {
        List<Footprint> shares =
                footprints.stream().map(each -> each.within(start, bound)).toList();
        long end = start;
        for (Footprint share : shares) {
            end = share.isEmpty() ? end : Math.max(end, share.end());
        }
        return new Stripe(start, end, shares);
    }

    int length() {
        return (int) (end - start);
    }

    /** The size of all the shares. */
    long bytes() {
        return shares.stream().mapToLong(Footprint::bytes).sum();
    }

    /** Whether one share is all of it, and so lies in the file just as it is packed. */
    boolean isOneRun() {
        return bytes() == length() && shares.stream().anyMatch(share -> share.bytes() == length());
    }
}
