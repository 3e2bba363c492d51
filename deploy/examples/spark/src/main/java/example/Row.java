package example;

import java.io.Serializable;
import java.util.SplittableRandom;

/** A training example: the features that it has, and its label. Spark's Kryo 4 cannot copy a record. */
final class Row implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int FEATURES = 40;

    private final int[] features;
    private final int label;

    /** The label says whether most of the features are even, so a linear model can learn it. */
    Row(long seed, int dimensions) {
        features = new SplittableRandom(seed).ints(FEATURES, 0, dimensions).toArray();
        int even = 0;
        for (int feature : features) {
            even += 1 - feature % 2;
        }
        label = 2 * even > FEATURES ? 1 : 0;
    }

    /** Adds the gradient of this row's log loss, and the loss itself in the one element after it. */
    void addGradient(double[] weights, double[] gradient) {
        double margin = 0;
        for (int feature : features) {
            margin += weights[feature];
        }
        double predicted = 1 / (1 + Math.exp(-margin));
        for (int feature : features) {
            gradient[feature] += predicted - label;
        }
        gradient[weights.length] -= Math.log(label == 1 ? predicted : 1 - predicted);
    }
}
