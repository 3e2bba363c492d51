package io.troupe.datatypes.internal.memory;

import java.util.Locale;

/** Java's primitive types, as the stuff that memory is made of. */
public enum Primitive {
    BYTE(0),
    BOOLEAN(0),
    SHORT(1),
    CHAR(1),
    INT(2),
    FLOAT(2),
    LONG(3),
    DOUBLE(3);

    private final int shift;

    Primitive(int shift) {
        this.shift = shift;
    }

    static Primitive ofArray(Object array) {
        return valueOf(array.getClass().getComponentType().getName().toUpperCase(Locale.ROOT));
    }

    public void requireHoldsBytes() {
        if (this == BOOLEAN) {
            throw new IllegalArgumentException("a boolean[] cannot hold arbitrary bytes");
        }
    }

    public int size() {
        return 1 << shift;
    }

    /** The index of the element that holds byte {@code at}, or the number of elements in that many bytes. */
    public int index(long at) {
        return (int) (at >> shift);
    }

    public boolean aligns(long at) {
        return (at & (size() - 1)) == 0;
    }

    Object newArray(int length) {
        return switch (this) {
            case BYTE -> new byte[length];
            case BOOLEAN -> new boolean[length];
            case SHORT -> new short[length];
            case CHAR -> new char[length];
            case INT -> new int[length];
            case FLOAT -> new float[length];
            case LONG -> new long[length];
            case DOUBLE -> new double[length];
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
