package io.troupe.runtime.internal.request;

/**
 * Where a call that does not block was made, for stall reports.
 *
 * @param stack only a holder of frames, which costs little until they are read
 * @param exact if false, it is where an earlier call of the same kind and size was made
 */
public record CallSite(Throwable stack, boolean exact) {}
