package io.troupe.samples.conformance;

import io.troupe.datatypes.Datatype;

/** The predefined types, by the names that the vectors give them. */
enum Basic {
    BOOL,
    INT8,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    INT64,
    UINT64,
    FLOAT32,
    FLOAT64,
    INT32_INT32,
    INT64_INT32,
    FLOAT32_INT32,
    FLOAT64_INT32;

    Datatype datatype() {
        return switch (this) {
            case BOOL -> Datatype.BOOLEAN;
            case INT8 -> Datatype.BYTE;
            case UINT8 -> Datatype.UNSIGNED_BYTE;
            case INT16 -> Datatype.SHORT;
            case UINT16 -> Datatype.UNSIGNED_SHORT;
            case INT32 -> Datatype.INT;
            case UINT32 -> Datatype.UNSIGNED_INT;
            case INT64 -> Datatype.LONG;
            case UINT64 -> Datatype.UNSIGNED_LONG;
            case FLOAT32 -> Datatype.FLOAT;
            case FLOAT64 -> Datatype.DOUBLE;
            case INT32_INT32 -> Datatype.INT_INT;
            case INT64_INT32 -> Datatype.LONG_INT;
            case FLOAT32_INT32 -> Datatype.FLOAT_INT;
            case FLOAT64_INT32 -> Datatype.DOUBLE_INT;
        };
    }

    /** The bytes from one to the next in an array. */
    int extent() {
        return (int) datatype().extent();
    }
}
