package io.troupe.samples.train;

import java.util.SplittableRandom;
import java.util.function.ObjDoubleConsumer;

/** Endless examples of a curved function of a few inputs. A batch depends only on the seed and its number. */
record Examples(long seed) {

    static final int INPUTS = 8;

    /** The array is used again for the next example. */
    void draw(long batch, int count, ObjDoubleConsumer<double[]> each) {
        SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + batch);
        double[] input = new double[INPUTS];
        for (int example = 0; example < count; example++) {
            for (int at = 0; at < INPUTS; at++) {
                input[at] = 2 * random.nextDouble() - 1;
            }
            each.accept(
                    input, input[0] * input[1] + Math.abs(input[2]) - input[3] * input[3] + (input[4] - input[5]) / 2);
        }
    }
}
