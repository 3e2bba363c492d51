package io.troupe.rma.internal.origin;

/**
 * A flush's wait for one target to answer a batch.
 *
 * @param needed the flush fails if the target is lost before it has answered this many batches
 */
record Goal(Flush flush, Lane lane, long batch, long needed) {
    /** The flush fails whenever the target is lost. */
    static final long ALIVE = Long.MAX_VALUE;
}
