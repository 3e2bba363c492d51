package io.troupe.datatypes.internal.memory;

/** Copies equally spaced elements between two arrays of one type. */
final class ArrayColumns {
    private ArrayColumns() {}

    static void copy(Object from, int f, int fromStep, Object to, int t, int toStep, int count) {
        if (fromStep == 2 && toStep == 1) {
            everyOther(from, f, to, t, count);
        } else {
            anyStep(from, f, fromStep, to, t, toStep, count);
        }
    }

    /**
     * The JIT drops range checks only where the step is a constant. That matters most at the densest step, where memory
     * is not yet the limit.
     */
    private static void everyOther(Object from, int f, Object to, int t, int count) {
        if (from instanceof double[] in && to instanceof double[] out) {
            for (int i = 0; i < count; i++) out[t + i] = in[f + 2 * i];
        } else if (from instanceof float[] in && to instanceof float[] out) {
            for (int i = 0; i < count; i++) out[t + i] = in[f + 2 * i];
        } else if (from instanceof long[] in && to instanceof long[] out) {
            for (int i = 0; i < count; i++) out[t + i] = in[f + 2 * i];
        } else if (from instanceof int[] in && to instanceof int[] out) {
            for (int i = 0; i < count; i++) out[t + i] = in[f + 2 * i];
        } else {
            anyStep(from, f, 2, to, t, 1, count);
        }
    }

    private static void anyStep(Object from, int f, int fromStep, Object to, int t, int toStep, int count) {
        if (from instanceof double[] in && to instanceof double[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof float[] in && to instanceof float[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof long[] in && to instanceof long[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof int[] in && to instanceof int[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof short[] in && to instanceof short[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof char[] in && to instanceof char[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof byte[] in && to instanceof byte[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        } else if (from instanceof boolean[] in && to instanceof boolean[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in[f];
        }
    }
}
