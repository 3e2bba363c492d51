package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.io.Input;

/**
 * One object's bytes, and what they may still make the reader allocate. Comparing each count with the bytes left would
 * not do, because every level of a nest could claim those same bytes. Each element has a byte of its own, so all counts
 * together cannot exceed the length.
 */
final class GuardedInput extends Input {
    /** Empty slots take heap but no bytes. */
    static final int MAX_EMPTY_SLOTS = 1 << 20;

    private int unclaimed;
    private int emptySlotsLeft = MAX_EMPTY_SLOTS;

    GuardedInput(byte[] bytes) {
        super(bytes);
        this.unclaimed = bytes.length;
    }

    /** Reads how many elements follow. */
    int readCount() {
        int count = readVarInt(true);
        int most = Math.min(unclaimed, limit - position);
        if (count < 0 || count > most) {
            throw new Refusal(
                    "it claims " + Integer.toUnsignedString(count) + " elements where at most " + most + " fit");
        }
        unclaimed -= count;
        return count;
    }

    void claimEmptySlots(int slots) {
        if (slots < 0 || slots > emptySlotsLeft) {
            throw new Refusal(
                    "a queue has " + slots + " empty slots; an object may have " + MAX_EMPTY_SLOTS + " in all");
        }
        emptySlotsLeft -= slots;
    }
}
