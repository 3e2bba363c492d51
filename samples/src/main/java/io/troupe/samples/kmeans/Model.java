package io.troupe.samples.kmeans;

import io.troupe.datatypes.Data;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The centroids of Lloyd's algorithm, laid end to end. */
final class Model {

    private final int dimensions;
    private final double[] centroids;

    /** The first points are the first centroids. */
    Model(RunSpec spec) {
        Shard first = Shard.firstPoints(spec, spec.clusters());
        this.dimensions = spec.dimensions();
        this.centroids = new double[spec.clusters() * dimensions];
        Arrays.setAll(centroids, at -> first.coordinate(at / dimensions, at % dimensions));
    }

    /** The whole run on one thread. */
    static Model serial(RunSpec spec) {
        Shard all = Shard.of(spec, 0, 1);
        Model model = new Model(spec);
        for (int iteration = 0; iteration < spec.iterations(); iteration++) {
            long[] tally = model.emptyTally();
            model.addTo(tally, all);
            model.advance(tally);
        }
        return model;
    }

    /** All that one iteration leaves for the next. */
    Data state() {
        return Data.of(centroids);
    }

    List<List<Double>> centroids() {
        return IntStream.range(0, clusters())
                .mapToObj(cluster -> Arrays.stream(centroids, cluster * dimensions, (cluster + 1) * dimensions)
                        .boxed()
                        .toList())
                .toList();
    }

    /** For each centroid, the sums of the coordinates of the points nearest to it, and then their number. */
    long[] emptyTally() {
        return new long[clusters() * (dimensions + 1)];
    }

    void addTo(long[] tally, Shard shard) {
        for (int point = 0; point < shard.size(); point++) {
            int row = nearest(shard, point) * (dimensions + 1);
            for (int axis = 0; axis < dimensions; axis++) {
                tally[row + axis] += shard.coordinate(point, axis);
            }
            tally[row + dimensions]++;
        }
    }

    /** Moves each centroid to the mean of its points, given the tally of all shards. One with no points stays. */
    void advance(long[] tally) {
        for (int cluster = 0; cluster < clusters(); cluster++) {
            int row = cluster * (dimensions + 1);
            long count = tally[row + dimensions];
            for (int axis = 0; axis < dimensions && count > 0; axis++) {
                centroids[cluster * dimensions + axis] = (double) tally[row + axis] / count;
            }
        }
    }

    private int clusters() {
        return centroids.length / dimensions;
    }

    private int nearest(Shard shard, int point) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int cluster = 0; cluster < clusters(); cluster++) {
            double distance = 0;
            for (int axis = 0; axis < dimensions; axis++) {
                double difference = shard.coordinate(point, axis) - centroids[cluster * dimensions + axis];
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
