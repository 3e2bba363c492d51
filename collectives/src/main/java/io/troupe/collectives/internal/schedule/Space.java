package io.troupe.collectives.internal.schedule;

/** The three ranges of packed bytes that a schedule addresses. It never sees how they lie in user memory. */
public enum Space {
    /** What this rank contributes. Never written. */
    INPUT,
    /** Where this rank's result goes. In place, it holds the contribution too, and INPUT is not used. */
    OUTPUT,
    SCRATCH
}
