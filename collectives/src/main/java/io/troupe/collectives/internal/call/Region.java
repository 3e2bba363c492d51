package io.troupe.collectives.internal.call;

import io.troupe.collectives.internal.schedule.Sizes;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.Concatenations;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.wire.Sink;
import io.troupe.runtime.internal.wire.Source;
import java.util.Arrays;

/** The memory behind one of a schedule's spaces: one view, or the blocks of a v collective laid end to end. */
public final class Region implements Source, Sink {
    private static final View[] NO_BLOCKS = {};

    public static final Region EMPTY = of(View.EMPTY);

    private final View whole;
    private final View[] blocks;
    private final Sizes sizes;

    private Region(View whole, View[] blocks, Sizes sizes) {
        this.whole = whole;
        this.blocks = blocks;
        this.sizes = sizes;
    }

    public static Region of(View view) {
        return new Region(view, NO_BLOCKS, Sizes.NONE);
    }

    public static Region ofBlocks(View[] blocks) {
        return new Region(
                Concatenations.ofBytes(Arrays.asList(blocks)),
                blocks,
                Sizes.of(Arrays.stream(blocks).mapToLong(View::bytes).toArray()));
    }

    public View view() {
        return whole;
    }

    /** Of a region of blocks. */
    Sizes sizes() {
        return sizes;
    }

    /** The element type at a byte that exists. */
    public Element elementAt(long at) {
        return (sizes.count() == 0 ? whole : blocks[blockAt(at)]).element();
    }

    @Override
    public void read(long at, View to, long toAt, long bytes) {
        View.copy(whole, at, to, toAt, bytes);
    }

    @Override
    public void write(long at, View from, long fromAt, long bytes) {
        View.copy(from, fromAt, whole, at, bytes);
    }

    /** The last block that starts at or before a byte, which passes over empty ones. */
    private int blockAt(long at) {
        int low = 0;
        int high = blocks.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (sizes.offset(middle) <= at) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
