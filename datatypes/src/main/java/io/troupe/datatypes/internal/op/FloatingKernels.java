package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;

/** SUM, PROD, MIN and MAX on floating-point numbers, and the first two on complex ones. */
final class FloatingKernels {
    private FloatingKernels() {}

    static Reducer reducer(BuiltIn op, Element element) {
        if (op == BuiltIn.PROD && element == Element.FLOAT_COMPLEX) {
            return ElementReducer.ofFloats(element, FloatingKernels::complexProduct);
        }
        if (op == BuiltIn.PROD && element == Element.DOUBLE_COMPLEX) {
            return ElementReducer.ofDoubles(element, FloatingKernels::complexProduct);
        }
        return switch (element.primitive()) {
            case DOUBLE -> ElementReducer.ofDoubles(element, (a, b, c, from, to) -> doubles(op, a, b, c, from, to));
            case FLOAT -> ElementReducer.ofFloats(element, (a, b, c, from, to) -> floats(op, a, b, c, from, to));
            default -> {
                boolean brain = element == Element.BFLOAT16;
                yield ElementReducer.ofShorts(element, (a, b, c, from, to) -> halves(op, brain, a, b, c, from, to));
            }
        };
    }

    private static void doubles(BuiltIn op, double[] a, double[] b, double[] c, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
        }
    }

    private static void floats(BuiltIn op, float[] a, float[] b, float[] c, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
        }
    }

    private static void complexProduct(double[] a, double[] b, double[] c, int from, int to) {
        for (int re = from, im = from + 1; re < to; re += 2, im += 2) {
            double real = a[re] * b[re] - a[im] * b[im];
            c[im] = a[re] * b[im] + a[im] * b[re];
            c[re] = real;
        }
    }

    private static void complexProduct(float[] a, float[] b, float[] c, int from, int to) {
        for (int re = from, im = from + 1; re < to; re += 2, im += 2) {
            float real = a[re] * b[re] - a[im] * b[im];
            c[im] = a[re] * b[im] + a[im] * b[re];
            c[re] = real;
        }
    }

    /** A float has more than twice the digits of either format, so rounding twice is the same as rounding once. */
    private static void halves(BuiltIn op, boolean brain, short[] a, short[] b, short[] c, int from, int to) {
        for (int i = from; i < to; i++) {
            float x = Halves.widen(brain, a[i]);
            float y = Halves.widen(brain, b[i]);
            float result = op == BuiltIn.SUM
                    ? x + y
                    : op == BuiltIn.PROD ? x * y : op == BuiltIn.MIN ? Math.min(x, y) : Math.max(x, y);
            c[i] = Halves.narrow(brain, result);
        }
    }
}
