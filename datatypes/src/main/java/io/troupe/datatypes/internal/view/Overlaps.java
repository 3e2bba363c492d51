package io.troupe.datatypes.internal.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/** Finds pieces that certainly share a byte. Of a piece with gaps it looks only at the first byte. */
final class Overlaps {
    private record Range(long start, long end, int side) {}

    private final IdentityHashMap<Object, List<Range>> byIdentity = new IdentityHashMap<>();

    private Overlaps() {}

    static boolean among(List<Piece> pieces) {
        return new Overlaps().add(pieces, 0).found(true);
    }

    /** The pieces of one side may overlap each other. */
    static boolean between(List<Piece> these, List<Piece> those) {
        return new Overlaps().add(these, 0).add(those, 1).found(false);
    }

    private Overlaps add(List<Piece> pieces, int side) {
        for (Piece piece : pieces) {
            View view = piece.view();
            long start = view.addressOf(piece.at());
            byIdentity
                    .computeIfAbsent(view.space.identity(), absent -> new ArrayList<>(2))
                    .add(new Range(start, start + (view.contiguous ? piece.bytes() : 1), side));
        }
        return this;
    }

    private boolean found(boolean onOneSide) {
        for (List<Range> ranges : byIdentity.values()) {
            ranges.sort(Comparator.comparingLong(Range::start));
            long[] reached = {Long.MIN_VALUE, Long.MIN_VALUE};
            for (Range range : ranges) {
                if (range.start < reached[onOneSide ? range.side : 1 - range.side]) {
                    return true;
                }
                reached[range.side] = Math.max(reached[range.side], range.end);
            }
        }
        return false;
    }
}
