package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Each rank sends its vector to every other, and reduces all p in rank order itself. Any op. p - 1 messages a
 * segment, but none waits for another, so ranks that share a core each need it only once. p segments of scratch space.
 */
public final class DirectAllreduce {
    /** Keeps the scratch space within two slabs. */
    public static final int MAX_RANKS = 16;

    private DirectAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        for (Call slice : call.slices(call.segment())) {
            steps.scope(() -> planSlice(steps, slice));
        }
    }

    private static void planSlice(ScheduleBuilder steps, Call slice) {
        long bytes = slice.input().bytes();
        Pieces vectors = new Pieces(steps.scratch(bytes * slice.size()), rank -> rank * bytes);
        PairwiseExchange.plan(steps, slice, peer -> slice.input(), vectors::get);
        steps.copy(slice.input(), vectors.get(slice.rank()));
        steps.awaitAll();
        Block result = vectors.get(0);
        for (int rank = 1; rank < slice.size(); rank++) {
            steps.reduce(result, vectors.get(rank), slice.output());
            result = slice.output();
        }
        steps.copy(result, slice.output());
    }
}
