package io.troupe.samples.cg;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.samples.npb.Share;
import java.util.List;

/** Conjugate gradients with the matrix and every vector split by rows. All its methods are collective. */
final class Solver {
    private static final int STEPS = 25;

    private final Communicator world;
    private final SparseRows matrix;
    private final double[] whole;
    private final List<Data> blocks;

    Solver(Communicator world, Problem problem, Share rows) {
        this.world = world;
        this.matrix = new SparseRows(problem, rows);
        this.whole = new double[problem.order()];
        this.blocks = Data.of(whole).blocks(Share.lengths(problem.order(), world.size()));
    }

    /** This rank's part of z, after a fixed number of steps towards A z = x. */
    double[] solve(double[] x) {
        double[] z = new double[x.length];
        double[] q = new double[x.length];
        double[] r = x.clone();
        double[] p = x.clone();
        double rho = dot(r, r);
        for (int step = 0; step < STEPS; step++) {
            multiply(p, q);
            double alpha = rho / dot(p, q);
            add(z, alpha, p, z);
            add(r, -alpha, q, r);
            double previous = rho;
            rho = dot(r, r);
            add(r, rho / previous, p, p);
        }
        return z;
    }

    /** The norm of x - A z. */
    double residual(double[] x, double[] z) {
        double[] difference = new double[x.length];
        multiply(z, difference);
        add(x, -1, difference, difference);
        return Math.sqrt(dot(difference, difference));
    }

    double dot(double[] a, double[] b) {
        double[] sum = {0};
        for (int i = 0; i < a.length; i++) {
            sum[0] += a[i] * b[i];
        }
        world.allreduce(sum, Op.SUM);
        return sum[0];
    }

    private void multiply(double[] own, double[] product) {
        world.allgatherv(Data.of(own), blocks);
        matrix.multiply(whole, product);
    }

    private static void add(double[] a, double factor, double[] b, double[] sum) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] = a[i] + factor * b[i];
        }
    }
}
