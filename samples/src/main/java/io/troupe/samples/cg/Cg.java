package io.troupe.samples.cg;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.samples.npb.ProblemClass;
import io.troupe.samples.npb.Report;
import io.troupe.samples.npb.Share;
import java.util.Arrays;
import java.util.function.Consumer;

/** NAS CG: estimates an eigenvalue of a sparse matrix by inverse iteration, solving with conjugate gradients. */
public final class Cg {
    private static final int ITERATIONS = 15;
    private static final double TOLERANCE = 1e-10;

    private Cg() {}

    public static void main(String[] args) {
        Problem problem = Problem.of(ProblemClass.parse("cg", args));
        try (Communicator world = Troupe.init()) {
            run(world, problem, System.out::println);
        }
    }

    static void run(Communicator world, Problem problem, Consumer<String> out) {
        Report report = new Report(world, out);
        report.print("NAS CG: order %d, ranks %d", problem.order(), world.size());
        Share rows = Share.of(problem.order(), world.rank(), world.size());
        Solver solver = new Solver(world, problem, rows);

        double[] x = new double[rows.length()];
        Arrays.fill(x, 1);
        double zeta = Double.NaN;
        for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
            double[] z = solver.solve(x);
            zeta = problem.shift() + 1 / solver.dot(x, z);
            report.print("iteration %2d: residual %.2e, estimate %.13f", iteration, solver.residual(x, z), zeta);
            double norm = Math.sqrt(solver.dot(z, z));
            Arrays.setAll(x, i -> z[i] / norm);
        }

        report.print("zeta = %.13f", zeta);
        Report.requireClose("zeta", zeta, problem.zeta(), TOLERANCE);
        report.verified();
    }
}
