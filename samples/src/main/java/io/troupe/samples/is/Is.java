package io.troupe.samples.is;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.samples.is.Problem.Probe;
import io.troupe.samples.npb.NpbRandom;
import io.troupe.samples.npb.ProblemClass;
import io.troupe.samples.npb.Report;
import io.troupe.samples.npb.Share;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** NAS IS: ranks integer keys ten times with a bucket sort, whose exchange is an alltoallv, then sorts them. */
public final class Is {
    private static final long SEED = 314159265;
    private static final int ITERATIONS = 10;

    private final Communicator world;
    private final Problem problem;
    private final Report report;
    private final Share positions;
    private final int[] keys;

    private Is(Communicator world, Problem problem, Report report) {
        this.world = world;
        this.problem = problem;
        this.report = report;
        this.positions = Share.of(problem.keys(), world.rank(), world.size());
        this.keys = new int[positions.length()];
        NpbRandom random = new NpbRandom(SEED, 4L * positions.start());
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) (problem.bound() / 4.0 * (random.next() + random.next() + random.next() + random.next()));
        }
    }

    public static void main(String[] args) {
        Problem problem = Problem.of(ProblemClass.parse("is", args));
        try (Communicator world = Troupe.init()) {
            run(world, problem, System.out::println);
        }
    }

    static void run(Communicator world, Problem problem, Consumer<String> out) {
        Report report = new Report(world, out);
        report.print("NAS IS: keys %d, ranks %d", problem.keys(), world.size());
        Is sort = new Is(world, problem, report);
        for (int iteration = 1; iteration < ITERATIONS; iteration++) {
            sort.iterate(iteration);
        }
        sort.checkSorted(sort.iterate(ITERATIONS).sorted());
        report.verified();
    }

    private Ranking iterate(int iteration) {
        set(iteration, iteration);
        set(iteration + ITERATIONS, problem.bound() - iteration);
        Ranking ranking = Ranking.of(world, problem, keys);

        // One rank holds each probed key and one knows its place. The others add zero.
        List<Probe> probes = problem.probes();
        int[] probed =
                probes.stream().mapToInt(probe -> keyOrZero(probe.position())).toArray();
        world.allreduce(probed, Op.SUM);
        int[] places = Arrays.stream(probed)
                .map(key -> ranking.covers(key) ? ranking.smallerKeys(key) : 0)
                .toArray();
        world.allreduce(places, Op.SUM);

        report.print("iteration %2d: the test keys rank %s", iteration, Arrays.toString(places));
        for (int i = 0; i < places.length; i++) {
            Probe probe = probes.get(i);
            Report.requireEqual("the rank of key " + probe.position(), places[i], probe.smallerKeys(iteration));
        }
        return ranking;
    }

    private void set(int position, int key) {
        if (positions.contains(position)) {
            keys[position - positions.start()] = key;
        }
    }

    private int keyOrZero(int position) {
        return positions.contains(position) ? keys[position - positions.start()] : 0;
    }

    /** Checks the order within and between ranks, and by their number and sum that these are the same keys. */
    private void checkSorted(int[] sorted) {
        // The largest key on any lower rank, since the nearest may have none.
        int[] largestBelow = {0};
        world.exscan(Data.of(new int[] {Arrays.stream(sorted).max().orElse(0)}), Data.of(largestBelow), Op.MAX);
        int outOfOrder = 0;
        int previous = largestBelow[0];
        for (int key : sorted) {
            outOfOrder += key < previous ? 1 : 0;
            previous = key;
        }
        long sum = total(Arrays.stream(sorted).asLongStream().sum());
        report.print("sum of keys = %d", sum);
        Report.requireEqual("the number of keys out of order", total(outOfOrder), 0);
        Report.requireEqual("the number of sorted keys", total(sorted.length), problem.keys());
        Report.requireEqual(
                "the sum of the sorted keys",
                sum,
                total(Arrays.stream(keys).asLongStream().sum()));
    }

    private long total(long own) {
        long[] sum = {own};
        world.allreduce(sum, Op.SUM);
        return sum[0];
    }
}
