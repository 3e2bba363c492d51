package io.troupe.datatypes.internal.memory;

import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Copies equally spaced elements between an array and another array, or a buffer, of the same type. The JIT can drop no
 * range check at a step that it does not know, so a loop counts along the side whose step is 1, if there is one.
 */
final class TypedColumns {
    private TypedColumns() {}

    static void copy(Object from, int f, int fromStep, Object to, int t, int toStep, int count) {
        if (from instanceof Buffer buffer) {
            fromBuffer(buffer, f, fromStep, to, t, toStep, count);
        } else if (to instanceof Buffer buffer) {
            toBuffer(from, f, fromStep, buffer, t, toStep, count);
        } else if (toStep == 1) {
            gather(from, f, fromStep, to, t, t + count);
        } else if (fromStep == 1) {
            scatter(from, f, f + count, to, t, toStep);
        } else {
            anySteps(from, f, fromStep, to, t, toStep, count);
        }
    }

    private static void gather(Object from, int f, int step, Object to, int t, int end) {
        if (from instanceof double[] in && to instanceof double[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof float[] in && to instanceof float[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof long[] in && to instanceof long[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof int[] in && to instanceof int[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof short[] in && to instanceof short[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof char[] in && to instanceof char[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof byte[] in && to instanceof byte[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        } else if (from instanceof boolean[] in && to instanceof boolean[] out) {
            for (; t < end; t++, f += step) out[t] = in[f];
        }
    }

    private static void scatter(Object from, int f, int end, Object to, int t, int step) {
        if (from instanceof double[] in && to instanceof double[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof float[] in && to instanceof float[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof long[] in && to instanceof long[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof int[] in && to instanceof int[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof short[] in && to instanceof short[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof char[] in && to instanceof char[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof byte[] in && to instanceof byte[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        } else if (from instanceof boolean[] in && to instanceof boolean[] out) {
            for (; f < end; f++, t += step) out[t] = in[f];
        }
    }

    private static void anySteps(Object from, int f, int fromStep, Object to, int t, int toStep, int count) {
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

    private static void fromBuffer(Buffer from, int f, int fromStep, Object to, int t, int toStep, int count) {
        if (from instanceof DoubleBuffer in && to instanceof double[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        } else if (from instanceof FloatBuffer in && to instanceof float[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        } else if (from instanceof LongBuffer in && to instanceof long[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        } else if (from instanceof IntBuffer in && to instanceof int[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        } else if (from instanceof ShortBuffer in && to instanceof short[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        } else if (from instanceof CharBuffer in && to instanceof char[] out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out[t] = in.get(f);
        }
    }

    private static void toBuffer(Object from, int f, int fromStep, Buffer to, int t, int toStep, int count) {
        if (from instanceof double[] in && to instanceof DoubleBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        } else if (from instanceof float[] in && to instanceof FloatBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        } else if (from instanceof long[] in && to instanceof LongBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        } else if (from instanceof int[] in && to instanceof IntBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        } else if (from instanceof short[] in && to instanceof ShortBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        } else if (from instanceof char[] in && to instanceof CharBuffer out) {
            for (int i = 0; i < count; i++, f += fromStep, t += toStep) out.put(t, in[f]);
        }
    }
}
