package io.troupe.runtime.internal.wire;

/**
 * What bounds a slow receiver's memory. Both ends of a link have the same.
 *
 * @param eagerLimit the largest message that is sent without waiting for its receive
 * @param eagerCredit how many bytes of such messages may be unreceived
 */
public record FlowLimits(int eagerLimit, int eagerCredit) {
    /** How many of one peer's larger or synchronous sends may wait for their receives. */
    public static final int MAX_OFFERS = 1 << 20;
}
