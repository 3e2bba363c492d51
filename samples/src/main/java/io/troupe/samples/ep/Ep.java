package io.troupe.samples.ep;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Op;
import io.troupe.samples.npb.NpbRandom;
import io.troupe.samples.npb.ProblemClass;
import io.troupe.samples.npb.Report;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** NAS EP: ranks draw pairs of Gaussian deviates on their own, and add up their tallies at the end. */
public final class Ep {
    private static final long SEED = 271828183;
    private static final int PAIRS_PER_BATCH = 1 << 16;
    private static final double TOLERANCE = 1e-8;
    private static final List<String> SUMS = List.of("sum X", "sum Y", "sum |X|", "sum |Y|");

    private final double[] sums = new double[SUMS.size()];
    private final long[] counts = new long[10];

    private Ep() {}

    public static void main(String[] args) {
        Problem problem = Problem.of(ProblemClass.parse("ep", args));
        try (Communicator world = Troupe.init()) {
            run(world, problem, System.out::println);
        }
    }

    static void run(Communicator world, Problem problem, Consumer<String> out) {
        Report report = new Report(world, out);
        report.print("NAS EP: pairs %d, ranks %d", (long) problem.batches() * PAIRS_PER_BATCH, world.size());

        Ep tally = new Ep();
        for (int batch = world.rank(); batch < problem.batches(); batch += world.size()) {
            tally.draw(new NpbRandom(SEED, 2L * PAIRS_PER_BATCH * batch));
        }
        world.allreduce(tally.sums, Op.SUM);
        world.allreduce(tally.counts, Op.SUM);

        long accepted = Arrays.stream(tally.counts).sum();
        report.print("counts = %s", Arrays.toString(tally.counts));
        report.print("accepted pairs = %d", accepted);
        Report.requireEqual("the number of accepted pairs", accepted, problem.accepted());
        for (int i = 0; i < SUMS.size(); i++) {
            report.print("%s = %.15e", SUMS.get(i), tally.sums[i]);
            Report.requireClose(SUMS.get(i), tally.sums[i], problem.sums().get(i), TOLERANCE);
        }
        report.verified();
    }

    /** One batch, by Marsaglia's polar method. */
    private void draw(NpbRandom random) {
        for (int pair = 0; pair < PAIRS_PER_BATCH; pair++) {
            double u = 2 * random.next() - 1;
            double v = 2 * random.next() - 1;
            double t = u * u + v * v;
            if (t <= 1) {
                double factor = Math.sqrt(-2 * Math.log(t) / t);
                add(u * factor, v * factor);
            }
        }
    }

    private void add(double x, double y) {
        sums[0] += x;
        sums[1] += y;
        sums[2] += Math.abs(x);
        sums[3] += Math.abs(y);
        counts[(int) Math.max(Math.abs(x), Math.abs(y))]++;
    }
}
