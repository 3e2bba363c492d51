package io.troupe.collectives.internal.exchange;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.memory.Words;
import java.util.List;

/**
 * The first collective of a call whose ranks do not know each other's sizes: one slot of a fixed size for each payload.
 * A slot gives its payload's size, and holds the payload if that is small. So a small call needs no second collective.
 *
 * <p>A slot starts with two longs. One is its writer's fingerprint beside the complement, and the other the size with an
 * overflow bit. Both survive a bitwise OR with a slot that has no payload, which is how a root's slots reach the others
 * in a collective that also hears from all of them.
 */
final class SlotTable {
    private static final int HEADER_BYTES = 2 * Long.BYTES;
    private static final long OVERFLOWS = Long.MIN_VALUE;

    // Slots shrink as they multiply, so that moving the table takes little more than the trips.
    private static final int MAX_SLOT_BYTES = 1024;
    private static final int MIN_SLOT_BYTES = 64;
    private static final int USUAL_TABLE_BYTES = 16 << 10;

    private final int slots;
    private final int slotBytes;
    private final byte[] bytes;
    private final Data data;

    /** {@code fingerprint} is anything that the ranks want to know whether they share. */
    SlotTable(int slots, int fingerprint) {
        this.slots = slots;
        this.slotBytes = Math.max(MIN_SLOT_BYTES, Math.min(MAX_SLOT_BYTES, USUAL_TABLE_BYTES / slots)) & -Long.BYTES;
        this.bytes = new byte[slots * slotBytes];
        this.data = Data.of(bytes);
        long both = (long) fingerprint << Integer.SIZE | Integer.toUnsignedLong(~fingerprint);
        for (int slot = 0; slot < slots; slot++) {
            Words.store(bytes, slot * slotBytes, Long.BYTES, both);
        }
    }

    Data data() {
        return data;
    }

    /** Fills the slots from {@code first} on. If one payload does not fit they all say so, since each may go elsewhere. */
    void put(int first, List<Data> payloads) {
        boolean fit = true;
        for (Data payload : payloads) {
            fit &= payload.bytes() <= slotBytes - HEADER_BYTES;
        }
        int at = first * slotBytes;
        for (Data payload : payloads) {
            Words.store(bytes, at + Long.BYTES, Long.BYTES, payload.bytes() | (fit ? 0 : OVERFLOWS));
            if (fit) {
                payload.pack(data, at + HEADER_BYTES);
            }
            at += slotBytes;
        }
    }

    /** Whether the payloads have yet to be moved. Once the table has been exchanged, all ranks find the same. */
    boolean overflows() {
        return (orOfAll(Long.BYTES) & OVERFLOWS) != 0;
    }

    boolean fingerprintsAgree() {
        long both = orOfAll(0);
        return ((both >>> Integer.SIZE) & both) == 0;
    }

    long size(int slot) {
        return Words.load(bytes, slot * slotBytes + Long.BYTES, Long.BYTES) & ~OVERFLOWS;
    }

    /** Copies a payload out of a table that does not overflow. */
    void get(int slot, Data into) {
        into.unpack(data, (long) slot * slotBytes + HEADER_BYTES);
    }

    private long orOfAll(int offset) {
        long all = 0;
        for (int slot = 0; slot < slots; slot++) {
            all |= Words.load(bytes, slot * slotBytes + offset, Long.BYTES);
        }
        return all;
    }
}
