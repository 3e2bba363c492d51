package example;

import io.troupe.datatypes.Op;
import io.troupe.spark.TroupeSpark;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Trains one model by gradient descent in two ways, and compares the results and the times:
 * {@code LogisticRegression PARTITIONS DIMENSIONS}.
 */
public final class LogisticRegression {
    private static final int ROWS = 100_000;
    private static final int ITERATIONS = 10;

    /** The two ways may add the partitions' gradients in different orders. */
    private static final double TOLERANCE = 1e-12;

    private static final class Model implements Serializable {
        private static final long serialVersionUID = 1L;

        final double[] weights;
        final double[] seconds = new double[ITERATIONS];
        double loss;

        Model(int dimensions) {
            weights = new double[dimensions];
        }

        void descend(double[] gradient, int iteration, long startNanos) {
            double rate = Math.min(0.05, 0.1 * weights.length / ROWS / 40);
            for (int i = 0; i < weights.length; i++) {
                weights[i] -= rate * gradient[i];
            }
            loss = gradient[weights.length] / ROWS;
            seconds[iteration] = (System.nanoTime() - startNanos) / 1e9;
        }

        double medianSeconds() {
            return Arrays.stream(seconds).sorted().toArray()[ITERATIONS / 2];
        }
    }

    private LogisticRegression() {}

    public static void main(String[] args) {
        int partitions = Integer.parseInt(args[0]);
        int dimensions = Integer.parseInt(args[1]);
        try (JavaSparkContext spark = new JavaSparkContext()) {
            // A partition is one list, so that a task can go through it many times.
            JavaRDD<List<Row>> data = spark.parallelize(
                            IntStream.range(0, ROWS).boxed().toList(), partitions)
                    .map(seed -> new Row(seed, dimensions))
                    .glom()
                    .cache();
            // This also waits for all the executors, so that each caches the partition that it will work on.
            TroupeSpark.mapPartitions(data, (world, rows) -> rows).count();

            Model tree = withTreeAggregate(spark, data, dimensions);
            Model reduced = withAllreduce(data, dimensions);

            double difference = IntStream.range(0, dimensions)
                    .mapToDouble(i -> Math.abs(tree.weights[i] - reduced.weights[i]))
                    .max()
                    .orElseThrow();
            System.out.printf("treeAggregate: %.3f s an iteration, loss %.6f%n", tree.medianSeconds(), tree.loss);
            System.out.printf("allreduce:     %.3f s an iteration, loss %.6f%n", reduced.medianSeconds(), reduced.loss);
            if (!(difference <= TOLERANCE)) {
                throw new IllegalStateException("the models differ by " + difference);
            }
            System.out.printf(
                    "%.1f times as fast; the models agree to %.1g%n",
                    tree.medianSeconds() / reduced.medianSeconds(), difference);
        }
    }

    /** A job for each iteration: the weights go out from the driver, and the gradients come back to it. */
    private static Model withTreeAggregate(JavaSparkContext spark, JavaRDD<List<Row>> data, int dimensions) {
        Model model = new Model(dimensions);
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            long start = System.nanoTime();
            Broadcast<double[]> weights = spark.broadcast(model.weights);
            // The zero is empty, or it too would travel with each task.
            double[] gradient = data.treeAggregate(
                    new double[0],
                    (sum, rows) -> {
                        double[] part = new double[dimensions + 1];
                        double[] current = weights.value();
                        rows.forEach(row -> row.addGradient(current, part));
                        return add(sum, part);
                    },
                    LogisticRegression::add);
            weights.destroy();
            model.descend(gradient, iteration, start);
        }
        return model;
    }

    private static double[] add(double[] left, double[] right) {
        if (left.length == 0) {
            return right;
        }
        for (int i = 0; i < right.length; i++) {
            left[i] += right[i];
        }
        return left;
    }

    /** One job: each task keeps its own copy of the weights, and only the last ones go to the driver. */
    private static Model withAllreduce(JavaRDD<List<Row>> data, int dimensions) {
        JavaRDD<Model> trained = TroupeSpark.mapPartitions(data, (world, partition) -> {
            List<Row> rows = partition.next();
            Model model = new Model(dimensions);
            double[] gradient = new double[dimensions + 1];
            for (int iteration = 0; iteration < ITERATIONS; iteration++) {
                long start = System.nanoTime();
                Arrays.fill(gradient, 0);
                rows.forEach(row -> row.addGradient(model.weights, gradient));
                world.allreduce(gradient, Op.SUM);
                model.descend(gradient, iteration, start);
            }
            return world.rank() == 0 ? List.of(model).iterator() : Collections.emptyIterator();
        });
        return trained.collect().get(0);
    }
}
