package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.function.IntUnaryOperator;

/**
 * Each rank sends its vector to every rank whose result needs it, and that one reduces them in rank order itself. Any
 * op. Up to p - 1 messages a slice, but none waits for another: there is one trip, and ranks that share a core each
 * need it only once. At most two slabs of scratch space.
 */
public final class DirectReduction {
    /** A rank's sends and receives are all under way at once. */
    private static final int MAX_RANKS = ScheduleBuilder.MAX_OUTSTANDING / 2;

    private DirectReduction() {}

    public static boolean fits(CostModel call) {
        return call.ranks() <= MAX_RANKS && call.ranks() * call.unit() <= 2 * call.slab();
    }

    public static void allreduce(ScheduleBuilder steps, Call call) {
        plan(steps, call, rank -> call.size());
    }

    public static void reduce(ScheduleBuilder steps, Call call) {
        plan(steps, call, rank -> rank == call.root() ? call.size() : 0);
    }

    public static void scan(ScheduleBuilder steps, Call call) {
        plan(steps, call, rank -> rank + 1);
    }

    public static void exscan(ScheduleBuilder steps, Call call) {
        plan(steps, call, rank -> rank);
    }

    public static double cost(CostModel call) {
        double slices = call.slices((double) sliceBytes(call.segment(), call.slab(), call.ranks()));
        double messages = slices * call.fan();
        double bytes = (call.ranks() - 1.0) * call.bytes();
        return call.trips(slices)
                + (call.collective() == Collective.ALLREDUCE
                        ? call.exchange(messages, bytes)
                        : call.oneWay(messages, bytes))
                + CostModel.copy((double) call.bytes())
                + CostModel.reduce(bytes);
    }

    private static long sliceBytes(long segment, long slab, int ranks) {
        return Math.min(segment, 2 * slab / ranks);
    }

    /** A rank's result is made of the vectors of the first {@code operandsOf(rank)} ranks. */
    private static void plan(ScheduleBuilder steps, Call call, IntUnaryOperator operandsOf) {
        for (Call slice : call.slices(call.wholeItems(sliceBytes(call.segment(), call.slab(), call.size())))) {
            steps.scope(() -> planSlice(steps, slice, operandsOf));
        }
    }

    private static void planSlice(ScheduleBuilder steps, Call slice, IntUnaryOperator operandsOf) {
        int operands = operandsOf.applyAsInt(slice.rank());
        long bytes = slice.input().bytes();
        Pieces vectors = new Pieces(steps.scratch(bytes * operands), rank -> rank * bytes);
        for (int distance = 1; distance < slice.size(); distance++) {
            if (slice.rank() < operandsOf.applyAsInt(slice.ahead(distance))) {
                steps.send(slice.input(), slice.ahead(distance));
            }
        }
        for (int rank = 0; rank < operands; rank++) {
            if (rank == slice.rank()) {
                steps.copy(slice.input(), vectors.get(rank));
            } else {
                steps.receive(vectors.get(rank), rank);
            }
        }
        steps.awaitAll();
        if (operands == 1) {
            steps.copy(vectors.get(0), slice.output());
        }
        for (int rank = 1; rank < operands; rank++) {
            steps.reduce(rank == 1 ? vectors.get(0) : slice.output(), vectors.get(rank), slice.output());
        }
    }
}
