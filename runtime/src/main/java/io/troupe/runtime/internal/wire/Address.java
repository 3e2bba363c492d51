package io.troupe.runtime.internal.wire;

/**
 * What a message says of itself, beside its size.
 *
 * @param context its channel
 * @param tag the user's tag, or the number of its turn
 * @param call the signature of its turn's call; 0 for a point-to-point message
 * @param callBytes the rest of that signature
 */
public record Address(long context, long tag, long call, long callBytes) {}
