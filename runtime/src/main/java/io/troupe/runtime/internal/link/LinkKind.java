package io.troupe.runtime.internal.link;

/** How the frames between two ranks travel. */
public enum LinkKind {
    /** From a rank to itself. */
    SELF,
    SHM,
    TCP,
    ARTERY
}
