package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;

/** The arithmetic, bitwise and logical built-ins on integers. Overflow wraps, at every width. */
record IntegerKernels(BuiltIn op, boolean unsigned) {
    Reducer reducer(Element element) {
        return switch (element.size()) {
            case 1 -> ElementReducer.ofBytes(element, this::bytes);
            case 2 -> ElementReducer.ofShorts(element, this::shorts);
            case 4 -> ElementReducer.ofInts(element, this::ints);
            default -> ElementReducer.ofLongs(element, this::longs);
        };
    }

    /** The definition of each op. Sign extension keeps the unsigned order, so it serves every width. */
    private long scalar(long a, long b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            case MIN -> less(a, b) ? a : b;
            case MAX -> less(a, b) ? b : a;
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> a != 0 || b != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            default -> throw new AssertionError(op);
        };
    }

    private boolean less(long a, long b) {
        return unsigned ? Long.compareUnsigned(a, b) < 0 : a < b;
    }

    /** The op whose own loop suits, or NO_OP for the scalar loop. */
    private BuiltIn loopFor(int length) {
        boolean unsignedOrder = unsigned && (op == BuiltIn.MIN || op == BuiltIn.MAX);
        return unsignedOrder ? BuiltIn.NO_OP : Kernel.loopFor(op, length);
    }

    private void bytes(byte[] a, byte[] b, byte[] c, int from, int to) {
        switch (loopFor(to - from)) {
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
                for (int i = from; i < to; i++) c[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = (byte) Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = (byte) scalar(a[i], b[i]);
            }
        }
    }

    private void shorts(short[] a, short[] b, short[] c, int from, int to) {
        switch (loopFor(to - from)) {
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
                for (int i = from; i < to; i++) c[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = (short) Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = (short) scalar(a[i], b[i]);
            }
        }
    }

    private void ints(int[] a, int[] b, int[] c, int from, int to) {
        switch (loopFor(to - from)) {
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
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = (int) scalar(a[i], b[i]);
            }
        }
    }

    private void longs(long[] a, long[] b, long[] c, int from, int to) {
        switch (loopFor(to - from)) {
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
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = scalar(a[i], b[i]);
            }
        }
    }
}
