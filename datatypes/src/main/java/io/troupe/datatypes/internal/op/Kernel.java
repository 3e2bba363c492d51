package io.troupe.datatypes.internal.op;

/**
 * Sets {@code c[i] = a[i] op b[i]} for i in [from, to), where c may be a or b. There is one index for all three arrays
 * because JDK 17 vectorizes no other kind of loop.
 */
@FunctionalInterface
interface Kernel<A> {
    void apply(A a, A b, A c, int from, int to);

    /**
     * The op whose own loop should take {@code length} elements, or NO_OP for the scalar loop that all ops share. The JIT
     * sizes a loop by the trip counts it has seen: one warmed on single elements stays unvectorized for good.
     */
    static BuiltIn loopFor(BuiltIn op, int length) {
        return length < 32 ? BuiltIn.NO_OP : op;
    }
}
