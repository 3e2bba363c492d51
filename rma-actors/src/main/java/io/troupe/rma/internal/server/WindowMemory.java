package io.troupe.rma.internal.server;

import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Entry;
import io.troupe.rma.internal.protocol.MemoryInfo;
import io.troupe.rma.internal.protocol.Refusal;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that a rank offers: one block, or those attached to a dynamic window. */
public final class WindowMemory {
    /** So that a small number is never an address, and a slight overrun meets no neighbour. */
    private static final long FIRST_ADDRESS = 4096;

    private static final long SPACING_BYTES = 64;

    /** Contiguous memory, whose first byte has the given displacement. */
    record Block(long address, View memory, MemoryInfo region) {
        @Nullable
        Refusal check(Entry.Piece piece) {
            return region.check(piece.displacement() - address, piece.count(), piece.layout());
        }

        View items(Entry.Piece piece) {
            long offset = (piece.displacement() - address) * region.unit();
            return memory.fromStart(offset, piece.count(), piece.layout());
        }
    }

    private final @Nullable Block fixed;
    private final NavigableMap<Long, Block> attached = new TreeMap<>();
    private long nextAddress = FIRST_ADDRESS;

    private WindowMemory(@Nullable Block fixed) {
        this.fixed = fixed;
    }

    public static WindowMemory fixed(View memory, int unit) {
        if (unit < 1) {
            throw new IllegalArgumentException("the displacement unit is " + unit + ", but must be at least 1");
        }
        return new WindowMemory(block(0, memory, unit));
    }

    public static WindowMemory dynamic() {
        return new WindowMemory(null);
    }

    private static Block block(long address, View memory, int unit) {
        memory.requireWritable();
        if (!memory.layout().contiguous(memory.count())) {
            throw new IllegalArgumentException("a window's memory must be contiguous, which " + memory + " is not");
        }
        return new Block(address, memory, MemoryInfo.of(memory, unit));
    }

    public MemoryInfo info() {
        return fixed == null ? MemoryInfo.DYNAMIC : fixed.region;
    }

    /** Addresses are never used again, so a stale one is always refused. */
    public long attach(View memory) {
        requireDynamic();
        long address = nextAddress;
        attached.put(address, block(address, memory, 1));
        nextAddress += (memory.bytes() / SPACING_BYTES + 2) * SPACING_BYTES;
        return address;
    }

    public long detach(long address) {
        requireDynamic();
        if (attached.remove(address) == null) {
            throw new IllegalArgumentException("no memory is attached at address " + address);
        }
        return address;
    }

    private void requireDynamic() {
        if (fixed != null) {
            throw new IllegalStateException("only a dynamic window can attach and detach memory");
        }
    }

    /** The one block that may hold the piece, if there is any. */
    @Nullable
    Block blockFor(Entry.Piece piece) {
        return fixed != null ? fixed : attachedAround(piece);
    }

    private @Nullable Block attachedAround(Entry.Piece piece) {
        long low = piece.displacement() + piece.layout().gap(piece.count());
        Map.Entry<Long, Block> below = attached.floorEntry(low);
        if (below == null) {
            return null;
        }
        long room = below.getValue().memory.bytes() - (low - below.getKey());
        return piece.layout().span(piece.count()) <= room ? below.getValue() : null;
    }
}
