package io.troupe.datatypes.internal.layout;

import io.troupe.datatypes.internal.memory.Primitive;

/** What a layout is made of: one of the predefined types, or a mixture. Ordinals travel between ranks. */
public enum Element {
    BYTE(1, Primitive.BYTE),
    UNSIGNED_BYTE(1, Primitive.BYTE),
    SHORT(2, Primitive.SHORT),
    UNSIGNED_SHORT(2, Primitive.SHORT),
    INT(4, Primitive.INT),
    UNSIGNED_INT(4, Primitive.INT),
    LONG(8, Primitive.LONG),
    UNSIGNED_LONG(8, Primitive.LONG),
    FLOAT(4, Primitive.FLOAT),
    DOUBLE(8, Primitive.DOUBLE),
    BOOLEAN(1, Primitive.BOOLEAN),
    CHAR(2, Primitive.CHAR),
    FLOAT16(2, Primitive.SHORT),
    BFLOAT16(2, Primitive.SHORT),
    FLOAT_COMPLEX(8, Primitive.FLOAT),
    DOUBLE_COMPLEX(16, Primitive.DOUBLE),
    SHORT_INT(6, Primitive.BYTE),
    INT_INT(8, Primitive.INT),
    LONG_INT(12, Primitive.BYTE),
    FLOAT_INT(8, Primitive.BYTE),
    DOUBLE_INT(12, Primitive.BYTE),
    /** Bytes that match any element type. */
    PACKED(1, Primitive.BYTE),
    /** Elements of more than one type. */
    MIXED(1, Primitive.BYTE);

    private static final Element[] ALL = values();

    private final int size;
    private final Primitive primitive;

    Element(int size, Primitive primitive) {
        this.size = size;
        this.primitive = primitive;
    }

    public static Element ofOrdinal(int ordinal) {
        if (ordinal < 0 || ordinal >= ALL.length) {
            throw new IllegalArgumentException("element type " + ordinal + " is not in 0.." + (ALL.length - 1));
        }
        return ALL[ordinal];
    }

    /** The packed size in bytes, which for a pair leaves out the padding. */
    public int size() {
        return size;
    }

    /** The type of the arrays that suit it. */
    public Primitive primitive() {
        return primitive;
    }

    /** Whether data of one may be received as the other. */
    public boolean matches(Element other) {
        return this == other
                || this == PACKED
                || other == PACKED
                || spelledOut() == other
                || other.spelledOut() == this;
    }

    /** What a pair is when its value and index are described one by one. */
    private Element spelledOut() {
        return this == INT_INT ? INT : isPair() ? MIXED : this;
    }

    public boolean isPair() {
        return pairValue() != this;
    }

    /** The type of a pair's value; any other element itself. */
    public Element pairValue() {
        return switch (this) {
            case SHORT_INT -> SHORT;
            case INT_INT -> INT;
            case LONG_INT -> LONG;
            case FLOAT_INT -> FLOAT;
            case DOUBLE_INT -> DOUBLE;
            default -> this;
        };
    }
}
