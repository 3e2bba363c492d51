package io.troupe.samples.cg;

import io.troupe.samples.npb.ProblemClass;

/**
 * A class of NAS CG.
 *
 * @param order the number of rows and columns
 * @param drawn the random entries in each of the vectors whose outer products add up to the matrix
 * @param zeta the published result
 */
record Problem(int order, int drawn, double shift, double zeta) {
    static Problem of(ProblemClass size) {
        return switch (size) {
            case S -> new Problem(1400, 7, 10, 8.5971775078648);
            case W -> new Problem(7000, 8, 12, 10.362595087124);
            case A -> new Problem(14000, 11, 20, 17.130235054029);
        };
    }
}
