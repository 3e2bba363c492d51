package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.view.View;

/** The check that every {@link Reducer} makes before it writes anything. */
final class Operands {
    private Operands() {}

    static void check(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes, long unit) {
        left.requireRange(leftAt, bytes);
        right.requireRange(rightAt, bytes);
        into.requireRange(intoAt, bytes);
        // A division would be a good part of the cost of reducing one number.
        long rest = Long.bitCount(unit) == 1 ? bytes & (unit - 1) : bytes % unit;
        if (rest != 0) {
            throw new IllegalArgumentException("cannot reduce " + bytes + " bytes in units of " + unit);
        }
    }
}
