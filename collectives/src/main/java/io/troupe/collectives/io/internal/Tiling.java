package io.troupe.collectives.io.internal;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.layout.Layouts;
import io.troupe.datatypes.internal.layout.RunVisitor;
import io.troupe.datatypes.internal.view.View;

/** The arithmetic of a file view. Offsets count units; the view's visible bytes are the tile's packed bytes. */
public record Tiling(long displacement, Layout unit, Layout tile, boolean bigEndian) {
    /** No byte lies at or beyond this, so that sums of offsets and lengths cannot overflow. */
    static final long MAX_FILE_BYTES = 1L << 62;

    static final Tiling BYTES = new Tiling(0, Layout.of(Element.BYTE), Layout.of(Element.BYTE), false);

    public static void check(long displacement, Layout unit, Layout tile) {
        requireFileSize("displacement", displacement);
        if (unit.size() == 0) {
            throw new IllegalArgumentException("the element type " + unit + " is empty");
        }
        if (tile.size() > 0) {
            requireMadeOf(unit, tile.element(), tile.size(), tile);
            if (tile.trueLb() < 0 || tile.extent() <= 0) {
                throw new IllegalArgumentException(
                        "a file type needs a true lower bound of 0 or more and a positive extent, but %s has %d and %d"
                                .formatted(tile, tile.trueLb(), tile.extent()));
            }
        }
    }

    static void requireFileSize(String what, long bytes) {
        if (bytes < 0 || bytes > MAX_FILE_BYTES) {
            throw new IllegalArgumentException(what + " " + bytes + " is not in 0.." + MAX_FILE_BYTES);
        }
    }

    private static void requireMadeOf(Layout unit, Element element, long bytes, Object what) {
        boolean matches = element.matches(unit.element()) || isByte(element) || isByte(unit.element());
        if (!matches || bytes % unit.size() != 0) {
            throw new IllegalArgumentException(what + " is not a whole number of the view's element type, " + unit);
        }
    }

    private static boolean isByte(Element element) {
        return element == Element.BYTE || element == Element.UNSIGNED_BYTE;
    }

    public long byteOffset(long offset) {
        Footprint element = footprint(offset, unit.size());
        return element.isEmpty() ? displacement : element.start();
    }

    /** Where some data goes, or comes from. A read through an empty view finds nothing. */
    Footprint place(long offset, View data, boolean reading) {
        if (data.bytes() > 0) {
            requireMadeOf(unit, data.element(), data.bytes(), data);
            if (tile.size() == 0 && !reading) {
                throw new IllegalArgumentException("cannot write " + data + " through the empty file type " + tile);
            }
        }
        return footprint(offset, data.bytes());
    }

    private Footprint footprint(long offset, long bytes) {
        Layouts.requireNonNegative("offset", offset);
        if (bytes == 0 || tile.size() == 0) {
            return new Footprint(displacement, tile, 0, 0);
        }
        try {
            long at = multiplyExact(offset, unit.size());
            long lastTile = addExact(at, bytes - 1) / tile.size();
            long reach = addExact(multiplyExact(lastTile, tile.extent()), tile.trueUb());
            if (reach <= MAX_FILE_BYTES - displacement) {
                return new Footprint(displacement, tile, at, bytes);
            }
        } catch (ArithmeticException e) {
            throw tooFar(offset, bytes);
        }
        throw tooFar(offset, bytes);
    }

    private static IllegalArgumentException tooFar(long offset, long bytes) {
        return new IllegalArgumentException(
                bytes + " bytes at offset " + offset + " reach beyond the limit of " + MAX_FILE_BYTES + " bytes");
    }

    /** The first unit that starts at or after the end of a file of some size. */
    public long end(long fileBytes) {
        return -Math.floorDiv(-visibleBytes(displacement, tile, fileBytes), unit.size());
    }

    /** How many bytes of a view come before the first one that a file of some size does not have. */
    static long visibleBytes(long displacement, Layout tile, long fileBytes) {
        long limit = fileBytes - displacement;
        if (tile.monotonic(Long.MAX_VALUE)) {
            return tile.packedBefore(limit, Long.MAX_VALUE);
        }
        long wholeTiles = limit < tile.trueUb() ? 0 : (limit - tile.trueUb()) / tile.extent() + 1;
        Prefix prefix = new Prefix(limit - wholeTiles * tile.extent());
        tile.visitBytes(0, tile.size(), prefix);
        return tile.bytes(wholeTiles) + prefix.bytes;
    }

    /** Counts bytes up to the first that is not below a limit. */
    private static final class Prefix implements RunVisitor {
        private final long limit;
        private long bytes;
        private boolean ended;

        Prefix(long limit) {
            this.limit = limit;
        }

        @Override
        public void runs(long offset, long length, long count, long stride, Element element) {
            for (long run = 0; run < count && !ended; run++) {
                long room = limit - (offset + run * stride);
                bytes += Math.max(0, Math.min(length, room));
                ended = room < length;
            }
        }
    }
}
