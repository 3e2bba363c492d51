package io.troupe.rma;

/** How a rank holds the lock of a target's window. */
public enum LockType {
    /** Together with any other shared holders. */
    SHARED,
    /** Alone. */
    EXCLUSIVE
}
