package io.troupe.samples.conformance;

import java.util.Locale;

/** The kinds of memory that a region can be in. The typed ones fall back to bytes for a layout that needs them. */
enum Storage {
    BYTE_ARRAY,
    TYPED_ARRAY,
    HEAP_BUFFER,
    DIRECT_BUFFER,
    TYPED_BUFFER;

    /** Takes each kind in turn as the number grows, so that ranks, sides and forms differ, the same in every run. */
    static Storage number(int number) {
        Storage[] all = values();
        return all[Math.floorMod(number, all.length)];
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
