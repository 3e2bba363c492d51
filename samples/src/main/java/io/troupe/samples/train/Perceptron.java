package io.troupe.samples.train;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A network with one hidden layer of rectified units, and one output. It uses only arithmetic that Java defines to the bit:
 * {@code Math.tanh} or {@code Math.exp} may differ between machines, and even between a method's first calls and its later ones.
 */
final class Perceptron {

    /** A unit's weights for its inputs, its bias, and its weight in the output. */
    private static final int ROW = Examples.INPUTS + 2;

    private static final int BIAS = Examples.INPUTS;
    private static final int OUTPUT = Examples.INPUTS + 1;

    private final double[] weights;
    private final double[] activations;

    Perceptron(int hidden, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        this.weights = new double[hidden * ROW];
        this.activations = new double[hidden];
        Arrays.setAll(weights, at -> (random.nextDouble() - 0.5) / (at % ROW == OUTPUT ? Math.sqrt(hidden) : 1));
    }

    /** Its own array, not a copy. */
    double[] weights() {
        return weights;
    }

    /** Adds the gradient of one example's loss, half its squared error, to {@code sums}, and the loss to their last element. */
    void addGradient(double[] input, double target, double[] sums) {
        double error = -target;
        for (int unit = 0; unit < activations.length; unit++) {
            double sum = weights[unit * ROW + BIAS];
            for (int at = 0; at < input.length; at++) {
                sum += weights[unit * ROW + at] * input[at];
            }
            activations[unit] = Math.max(0, sum);
            error += weights[unit * ROW + OUTPUT] * activations[unit];
        }
        for (int unit = 0; unit < activations.length; unit++) {
            if (activations[unit] > 0) {
                double back = error * weights[unit * ROW + OUTPUT];
                for (int at = 0; at < input.length; at++) {
                    sums[unit * ROW + at] += back * input[at];
                }
                sums[unit * ROW + BIAS] += back;
                sums[unit * ROW + OUTPUT] += error * activations[unit];
            }
        }
        sums[weights.length] += error * error / 2;
    }
}
