package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;

/** The groups of elements by which MPI says where an operation applies. */
enum Family {
    SIGNED,
    UNSIGNED,
    FLOATING,
    COMPLEX,
    LOGICAL,
    PAIR,
    OPAQUE;

    static Family of(Element element) {
        return switch (element) {
            case BYTE, SHORT, INT, LONG -> SIGNED;
            case UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, UNSIGNED_LONG, CHAR -> UNSIGNED;
            case FLOAT, DOUBLE, FLOAT16, BFLOAT16 -> FLOATING;
            case FLOAT_COMPLEX, DOUBLE_COMPLEX -> COMPLEX;
            case BOOLEAN -> LOGICAL;
            case SHORT_INT, INT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT -> PAIR;
            case PACKED, MIXED -> OPAQUE;
        };
    }

    boolean integer() {
        return this == SIGNED || this == UNSIGNED;
    }

    boolean takes(BuiltIn op) {
        return switch (op) {
            case SUM, PROD -> integer() || this == FLOATING || this == COMPLEX;
            case MIN, MAX -> integer() || this == FLOATING;
            case LAND, LOR, LXOR -> integer() || this == LOGICAL;
            case BAND, BOR, BXOR -> integer();
            case MINLOC, MAXLOC -> this == PAIR;
            case REPLACE, NO_OP -> true;
        };
    }
}
