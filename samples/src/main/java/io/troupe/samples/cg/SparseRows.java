package io.troupe.samples.cg;

import io.troupe.samples.npb.NpbRandom;
import io.troupe.samples.npb.Share;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One rank's rows of the CG matrix: for each, its non-zero values and their columns. */
final class SparseRows {
    private static final long SEED = 314159265;
    private static final double RECIPROCAL_CONDITION = 0.1;

    private record Term(double weight, Map<Integer, Double> vector) {}

    private final int[][] columns;
    private final double[][] values;

    /** The matrix is a weighted sum of the outer products of random sparse vectors, with its diagonal shifted. */
    SparseRows(Problem problem, Share rows) {
        List<List<Term>> terms = termsByRow(problem, rows);
        columns = new int[rows.length()][];
        values = new double[rows.length()][];
        for (int i = 0; i < rows.length(); i++) {
            int row = rows.start() + i;
            Map<Integer, Double> sums = new TreeMap<>();
            for (Term term : terms.get(i)) {
                double own = term.vector.getOrDefault(row, 0.0);
                term.vector.forEach((column, value) -> sums.merge(column, own * (term.weight * value), Double::sum));
            }
            sums.merge(row, RECIPROCAL_CONDITION - problem.shift(), Double::sum);
            columns[i] = sums.keySet().stream().mapToInt(Integer::intValue).toArray();
            values[i] = sums.values().stream().mapToDouble(Double::doubleValue).toArray();
        }
    }

    /** Rejected draws make the random stream impossible to skip, so every rank runs all of it. */
    private static List<List<Term>> termsByRow(Problem problem, Share rows) {
        List<List<Term>> terms =
                Stream.<List<Term>>generate(ArrayList::new).limit(rows.length()).toList();
        NpbRandom random = new NpbRandom(SEED, 1);
        double ratio = Math.pow(RECIPROCAL_CONDITION, 1.0 / problem.order());
        double weight = 1;
        for (int i = 0; i < problem.order(); i++) {
            Term term = new Term(weight, randomVector(problem, random));
            term.vector.put(i, 0.5);
            for (int row : term.vector.keySet()) {
                if (rows.contains(row)) {
                    terms.get(row - rows.start()).add(term);
                }
            }
            weight *= ratio;
        }
        return terms;
    }

    private static Map<Integer, Double> randomVector(Problem problem, NpbRandom random) {
        int powerOfTwo = Integer.highestOneBit(2 * problem.order() - 1);
        Map<Integer, Double> vector = new LinkedHashMap<>();
        while (vector.size() < problem.drawn()) {
            double value = random.next();
            int position = (int) (powerOfTwo * random.next());
            if (position < problem.order()) {
                vector.putIfAbsent(position, value);
            }
        }
        return vector;
    }

    /** Multiplies these rows by a whole vector. */
    void multiply(double[] whole, double[] product) {
        for (int row = 0; row < product.length; row++) {
            product[row] = rowTimes(columns[row], values[row], whole);
        }
    }

    private static double rowTimes(int[] columns, double[] values, double[] whole) {
        double sum = 0;
        for (int k = 0; k < columns.length; k++) {
            sum += values[k] * whole[columns[k]];
        }
        return sum;
    }
}
