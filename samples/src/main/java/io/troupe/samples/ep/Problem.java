package io.troupe.samples.ep;

import io.troupe.samples.npb.ProblemClass;
import java.util.List;

/**
 * A class of NAS EP, with its published results.
 *
 * @param sums of X, Y, |X| and |Y|: NPB checked the first two before version 3.4.2, and the others since
 */
record Problem(int batches, long accepted, List<Double> sums) {
    static Problem of(ProblemClass size) {
        return switch (size) {
            case S ->
                new Problem(
                        1 << 8,
                        13176389,
                        List.of(-3.247834652034740e3, -6.958407078382297e3, 1.051299420395306e7, 1.051517131857535e7));
            case W ->
                new Problem(
                        1 << 9,
                        26354769,
                        List.of(-2.863319731645753e3, -6.320053679109499e3, 2.102505525182392e7, 2.103162209578822e7));
            case A ->
                new Problem(
                        1 << 12,
                        210832767,
                        List.of(-4.295875165629892e3, -1.580732573678431e4, 1.682235632304711e8, 1.682195123368299e8));
        };
    }
}
