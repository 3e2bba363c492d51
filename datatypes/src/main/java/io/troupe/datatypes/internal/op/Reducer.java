package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.view.View;

/** An operator bound to a layout. It works in packed bytes, and any number of threads may use it at once. */
public interface Reducer {
    /** Data may be split only at multiples of this many bytes: the element, or the item for a bulk function. */
    long unit();

    /**
     * Sets {@code into = left op right}. The region of {@code into} is exactly one operand's, or apart from both. The
     * views' own layouts only say where the bytes are, so any of them may be link bytes or scratch. Whatever a user's
     * function throws comes through, and leaves {@code into} undefined.
     */
    void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes);
}
