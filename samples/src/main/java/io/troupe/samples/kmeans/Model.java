package io.troupe.samples.kmeans;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The centroids after some iterations of Lloyd's algorithm. Immutable. */
final class Model {
    private final int iteration;
    private final double[][] centroids;

    private Model(int iteration, double[][] centroids) {
        this.iteration = iteration;
        this.centroids = centroids;
    }

    /** The first points are the first centroids. */
    static Model initial(RunSpec spec) {
        Shard first = Shard.firstPoints(spec, spec.clusters());
        double[][] centroids = new double[spec.clusters()][spec.dimensions()];
        for (int cluster = 0; cluster < centroids.length; cluster++) {
            for (int axis = 0; axis < spec.dimensions(); axis++) {
                centroids[cluster][axis] = first.coordinate(cluster, axis);
            }
        }
        return new Model(0, centroids);
    }

    /** The whole run on one thread. */
    static Model serial(RunSpec spec) {
        Shard all = Shard.of(spec, 0, 1);
        Model model = initial(spec);
        while (model.iteration < spec.iterations()) {
            model = model.next(model.tally(all));
        }
        return model;
    }

    int iteration() {
        return iteration;
    }

    List<List<Double>> centroids() {
        return Arrays.stream(centroids)
                .map(centroid -> Arrays.stream(centroid).boxed().toList())
                .toList();
    }

    /** For each centroid, the sums of the coordinates of the points nearest to it, and then their number. */
    long[] tally(Shard shard) {
        int dimensions = centroids[0].length;
        long[] tally = new long[centroids.length * (dimensions + 1)];
        for (int point = 0; point < shard.size(); point++) {
            int row = nearest(shard, point) * (dimensions + 1);
            for (int axis = 0; axis < dimensions; axis++) {
                tally[row + axis] += shard.coordinate(point, axis);
            }
            tally[row + dimensions]++;
        }
        return tally;
    }

    /** Moves each centroid to the mean of its points, given the tally of all shards. One with no points stays. */
    Model next(long[] tally) {
        int dimensions = centroids[0].length;
        double[][] moved = centroids.clone();
        for (int cluster = 0; cluster < moved.length; cluster++) {
            int row = cluster * (dimensions + 1);
            long count = tally[row + dimensions];
            if (count > 0) {
                moved[cluster] = IntStream.range(row, row + dimensions)
                        .mapToDouble(sum -> (double) tally[sum] / count)
                        .toArray();
            }
        }
        return new Model(iteration + 1, moved);
    }

    private int nearest(Shard shard, int point) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int cluster = 0; cluster < centroids.length; cluster++) {
            double distance = 0;
            for (int axis = 0; axis < centroids[cluster].length; axis++) {
                double difference = shard.coordinate(point, axis) - centroids[cluster][axis];
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                nearest = cluster;
            }
        }
        return nearest;
    }
}
