package io.troupe.datatypes.internal.op;

/**
 * Sets {@code c[i] = a[i] op b[i]} for i in [from, to), where c may be a or b. There is one index for all three arrays
 * because JDK 17 vectorizes no other kind of loop.
 */
@FunctionalInterface
interface Kernel<A> {
    void apply(A a, A b, A c, int from, int to);
}
