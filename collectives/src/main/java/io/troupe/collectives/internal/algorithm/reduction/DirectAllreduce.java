package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Each rank sends its vector to every other, and reduces all p in rank order itself. Any op and size. p - 1 messages a
 * rank, but none waits for another, so ranks that share a core each need it once a call. A slab of scratch space.
 */
public final class DirectAllreduce {
    private DirectAllreduce() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        long longest = Math.max(1, call.slab() / call.size() / call.unit()) * call.unit();
        for (Call slice : call.slices(longest)) {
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
