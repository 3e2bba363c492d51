package io.troupe.samples.kmeans;

import java.util.SplittableRandom;

/**
 * Some of a run's points. A point depends only on the seed and its index, so any node can take over any other's.
 * Coordinates are whole numbers, which makes their sums exact however the points are shared out.
 */
final class Shard {
    private static final int BLOB_SPREAD = 10_000;
    private static final int BLOB_RADIUS = 2_000;

    private final int dimensions;
    private final int[] coordinates;

    private Shard(RunSpec spec, int from, int to) {
        this.dimensions = spec.dimensions();
        this.coordinates = new int[(to - from) * dimensions];
        SplittableRandom seeded = new SplittableRandom(spec.seed());
        int[] blobs = seeded.ints((long) spec.clusters() * dimensions, -BLOB_SPREAD, BLOB_SPREAD)
                .toArray();
        long firstPointSeed = seeded.nextLong();
        for (int point = from; point < to; point++) {
            SplittableRandom random = new SplittableRandom(firstPointSeed + point);
            int blob = random.nextInt(spec.clusters());
            for (int axis = 0; axis < dimensions; axis++) {
                int offset = random.nextInt(-BLOB_RADIUS, BLOB_RADIUS);
                coordinates[(point - from) * dimensions + axis] = blobs[blob * dimensions + axis] + offset;
            }
        }
    }

    static Shard of(RunSpec spec, int shard, int shards) {
        long points = spec.points();
        return new Shard(spec, (int) (points * shard / shards), (int) (points * (shard + 1) / shards));
    }

    static Shard firstPoints(RunSpec spec, int count) {
        return new Shard(spec, 0, count);
    }

    int size() {
        return coordinates.length / dimensions;
    }

    int coordinate(int point, int axis) {
        return coordinates[point * dimensions + axis];
    }
}
