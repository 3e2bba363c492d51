package io.troupe.samples.kmeans;

/**
 * What to train on, and for how long. The limits bound a run's memory and work even if one node is left with all of it.
 *
 * @param pauseMillis a rest after each iteration, which leaves time to watch a run or to take a node from it
 */
record RunSpec(int points, int dimensions, int clusters, int iterations, long seed, int pauseMillis) {
    private static final int MAX_COORDINATES = 8_000_000;
    private static final long MAX_WORK = 10_000_000_000L;

    static final RunSpec DEFAULT = new RunSpec(100_000, 4, 8, 20, 1, 0);

    RunSpec {
        require("points", points, 1, MAX_COORDINATES);
        require("dimensions", dimensions, 1, 32);
        require("clusters", clusters, 1, Math.min(points, 64));
        require("iterations", iterations, 1, 1000);
        require("pauseMillis", pauseMillis, 0, 1000);
        require("points x dimensions", (long) points * dimensions, 1, MAX_COORDINATES);
        require(
                "points x dimensions x clusters x iterations",
                (long) points * dimensions * clusters * iterations,
                1,
                MAX_WORK);
    }

    private static void require(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(name + " is " + value + " but must be from " + least + " to " + most);
        }
    }
}
