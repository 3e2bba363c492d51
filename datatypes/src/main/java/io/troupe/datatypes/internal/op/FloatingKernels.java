package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Element;

/** SUM, PROD, MIN and MAX on floating-point numbers, and the first two on complex ones. */
record FloatingKernels(BuiltIn op) {
    Reducer reducer(Element element) {
        boolean product = op == BuiltIn.PROD;
        return switch (element) {
            case DOUBLE -> ElementReducer.ofDoubles(element, this::doubles);
            case FLOAT -> ElementReducer.ofFloats(element, this::floats);
            case DOUBLE_COMPLEX ->
                ElementReducer.ofDoubles(element, product ? FloatingKernels::complexProduct : this::doubles);
            case FLOAT_COMPLEX ->
                ElementReducer.ofFloats(element, product ? FloatingKernels::complexProduct : this::floats);
            default -> Lambdas.ofHalves(this::scalar, element);
        };
    }

    /**
     * The definition of each op. It serves every width: each format has over twice the digits of the next, so rounding
     * a sum or product in steps is the same as rounding it once.
     */
    private double scalar(double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(op);
        };
    }

    private void doubles(double[] a, double[] b, double[] c, int from, int to) {
        switch (Kernel.loopFor(op, to - from)) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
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

    private void floats(float[] a, float[] b, float[] c, int from, int to) {
        switch (Kernel.loopFor(op, to - from)) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = from; i < to; i++) c[i] = (float) scalar(a[i], b[i]);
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
}
