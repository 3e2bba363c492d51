package io.troupe.datatypes;

/** How a multidimensional array lies in memory. */
public enum Order {
    /** Row-major: the last index varies fastest. */
    C,
    /** Column-major: the first index varies fastest. */
    FORTRAN
}
