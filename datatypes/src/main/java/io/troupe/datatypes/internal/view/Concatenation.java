package io.troupe.datatypes.internal.view;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.AddressSpace;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.memory.Memory.Holds;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.memory.StridedCopy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The packed bytes of several views, laid end to end from address 0. Nothing is copied: each access finds its pieces by
 * bisection. A concatenation of concatenations holds their pieces directly.
 */
final class Concatenation implements AddressSpace {
    private final Piece[] pieces;

    /** The address of each piece, and then the end. No piece is empty. */
    private final long[] starts;

    private final Primitive primitive;
    private final Holds holds;
    private final Object identity;

    /** How many concatenations an access may pass through. Only a type with gaps, laid over one, adds to it. */
    private final int depth;

    /** Empty if it may be written. Found at the first write; threads that race here find the same. */
    private @Nullable String unwritable;

    private Concatenation(Piece[] pieces, Primitive primitive, Holds holds, Object identity) {
        this.pieces = pieces;
        this.starts = new long[pieces.length + 1];
        this.primitive = primitive;
        this.holds = holds;
        this.identity = identity;
        int deepest = 0;
        for (int i = 0; i < pieces.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], pieces[i].bytes());
            deepest = Math.max(deepest, pieces[i].view().space instanceof Concatenation inner ? inner.depth : 0);
        }
        this.depth = deepest + 1;
        if (depth > Layout.MAX_NESTING) {
            throw new IllegalArgumentException(
                    "concatenations nest " + depth + " levels deep; the limit is " + Layout.MAX_NESTING);
        }
    }

    /** {@code primitive} suits all of the parts' elements, or is BYTE. */
    static Concatenation of(List<View> parts, Primitive primitive, Object identity) {
        List<Piece> pieces = new ArrayList<>(parts.size());
        Holds holds = Holds.ANYTHING;
        for (View part : parts) {
            if (part.bytes() > 0) {
                part.addPieces(pieces);
                boolean restricts = part.holds() == Holds.SINGLE_BYTES
                        || (part.holds() == Holds.ITS_PRIMITIVE && primitive != Primitive.BYTE);
                holds = restricts ? part.holds() : holds;
            }
        }
        return new Concatenation(pieces.toArray(Piece[]::new), primitive, holds, identity);
    }

    private int indexOf(long address) {
        int found = Arrays.binarySearch(starts, address);
        return found >= 0 ? found : -found - 2;
    }

    /** As many of {@code bytes} bytes from {@code address} on as lie in one piece. */
    Piece pieceAt(long address, long bytes) {
        int i = indexOf(address);
        return new Piece(
                pieces[i].view(), pieces[i].at() + address - starts[i], Math.min(bytes, starts[i + 1] - address));
    }

    /** Copies consecutive bytes: out of this if {@code gather}, else into it. */
    void copy(boolean gather, long address, long bytes, View other, long otherAt) {
        long done = 0;
        for (int i = indexOf(address); done < bytes; i++) {
            long at = pieces[i].at() + address + done - starts[i];
            long length = Math.min(bytes - done, starts[i + 1] - address - done);
            if (gather) {
                View.copy(pieces[i].view(), at, other, otherAt + done, length);
            } else {
                View.copy(other, otherAt + done, pieces[i].view(), at, length);
            }
            done += length;
        }
    }

    /** As {@link StridedCopy#copy}, to which it hands the rows that lie together in one memory. */
    void copyRows(boolean gather, long address, long stride, long length, long rows, Memory packed, long packedAt) {
        for (long row = 0; row < rows; ) {
            long first = address + row * stride;
            long to = packedAt + row * length;
            int i = indexOf(first);
            View view = pieces[i].view();
            if (first + length <= starts[i + 1] && view.contiguous && view.space instanceof Memory memory) {
                long room = stride < 0 ? first - starts[i] : starts[i + 1] - first - length;
                long count = stride == 0 ? rows - row : Math.min(rows - row, room / Math.abs(stride) + 1);
                long at = view.start + pieces[i].at() + first - starts[i];
                StridedCopy.copy(gather, memory, at, stride, length, count, packed, to);
                row += count;
            } else {
                copy(gather, first, length, View.ofBytes(packed), to - packed.start());
                row++;
            }
        }
    }

    @Override
    public long start() {
        return 0;
    }

    @Override
    public long end() {
        return starts[pieces.length];
    }

    @Override
    public Primitive primitive() {
        return primitive;
    }

    @Override
    public Holds holds() {
        return holds;
    }

    @Override
    public Object identity() {
        return identity;
    }

    @Override
    public @Nullable String unwritable() {
        String known = unwritable;
        if (known == null) {
            known = Arrays.stream(pieces)
                    .flatMap(piece -> Stream.ofNullable(piece.view().space.unwritable()))
                    .findFirst()
                    .orElseGet(() -> Overlaps.among(List.of(pieces)) ? "a concatenation whose parts overlap" : "");
            unwritable = known;
        }
        return known.isEmpty() ? null : known;
    }

    @Override
    public Concatenation untyped() {
        for (Piece piece : pieces) {
            piece.view().space.primitive().requireHoldsBytes();
        }
        return new Concatenation(pieces, primitive, Holds.ANYTHING, identity);
    }

    @Override
    public String toString() {
        return "a concatenation of " + end() + " bytes";
    }
}
