package io.troupe.runtime.internal.roster;

/**
 * What ranks tell each other through the cluster alone, so that it arrives whatever has become of their link. Each kind
 * needs a line in the control codec.
 */
public interface Memo {}
