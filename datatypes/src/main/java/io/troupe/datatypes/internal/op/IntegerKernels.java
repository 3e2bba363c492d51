package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;

/** The arithmetic, bitwise and logical built-ins on integers. Overflow wraps, at every width. */
final class IntegerKernels {
    private IntegerKernels() {}

    static Reducer reducer(BuiltIn op, Element element, boolean unsigned) {
        return switch (element.size()) {
            case 1 -> ElementReducer.ofBytes(element, (a, b, c, from, to) -> bytes(op, unsigned, a, b, c, from, to));
            case 2 -> ElementReducer.ofShorts(element, (a, b, c, from, to) -> shorts(op, unsigned, a, b, c, from, to));
            case 4 -> ElementReducer.ofInts(element, (a, b, c, from, to) -> ints(op, unsigned, a, b, c, from, to));
            default -> ElementReducer.ofLongs(element, (a, b, c, from, to) -> longs(op, unsigned, a, b, c, from, to));
        };
    }

    private static void bytes(BuiltIn op, boolean unsigned, byte[] a, byte[] b, byte[] c, int from, int to) {
        int mask = unsigned ? 0xFF : -1;
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = (byte) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = (byte) (a[i] * b[i]);
            }
            case BAND -> {
                for (int i = from; i < to; i++) c[i] = (byte) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = from; i < to; i++) c[i] = (byte) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = from; i < to; i++) c[i] = (byte) (a[i] ^ b[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = (byte) Math.min(a[i] & mask, b[i] & mask);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = (byte) Math.max(a[i] & mask, b[i] & mask);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = logical(op, a[i] != 0, b[i] != 0);
            }
        }
    }

    private static void shorts(BuiltIn op, boolean unsigned, short[] a, short[] b, short[] c, int from, int to) {
        int mask = unsigned ? 0xFFFF : -1;
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = (short) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = (short) (a[i] * b[i]);
            }
            case BAND -> {
                for (int i = from; i < to; i++) c[i] = (short) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = from; i < to; i++) c[i] = (short) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = from; i < to; i++) c[i] = (short) (a[i] ^ b[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = (short) Math.min(a[i] & mask, b[i] & mask);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = (short) Math.max(a[i] & mask, b[i] & mask);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = logical(op, a[i] != 0, b[i] != 0);
            }
        }
    }

    private static void ints(BuiltIn op, boolean unsigned, int[] a, int[] b, int[] c, int from, int to) {
        // Flipping the sign bit makes the signed order the unsigned one.
        int flip = unsigned ? Integer.MIN_VALUE : 0;
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case BAND -> {
                for (int i = from; i < to; i++) c[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] ^ b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i] ^ flip, b[i] ^ flip) ^ flip;
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i] ^ flip, b[i] ^ flip) ^ flip;
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = logical(op, a[i] != 0, b[i] != 0);
            }
        }
    }

    private static void longs(BuiltIn op, boolean unsigned, long[] a, long[] b, long[] c, int from, int to) {
        long flip = unsigned ? Long.MIN_VALUE : 0;
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case BAND -> {
                for (int i = from; i < to; i++) c[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] ^ b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i] ^ flip, b[i] ^ flip) ^ flip;
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i] ^ flip, b[i] ^ flip) ^ flip;
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = logical(op, a[i] != 0, b[i] != 0);
            }
        }
    }

    private static byte logical(BuiltIn op, boolean a, boolean b) {
        boolean result =
                switch (op) {
                    case LAND -> a && b;
                    case LOR -> a || b;
                    default -> a != b;
                };
        return (byte) (result ? 1 : 0);
    }
}
