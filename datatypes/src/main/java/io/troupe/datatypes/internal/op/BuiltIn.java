package io.troupe.datatypes.internal.op;

/** MPI's predefined operations. An operator's code is its ordinal here plus one. */
public enum BuiltIn {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    REPLACE,
    NO_OP
}
