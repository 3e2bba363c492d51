package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Placement;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Scan by recursive doubling (Hillis and Steele), a segment at a time: in round k a rank sends its prefix 2^k ahead and
 * puts the one from 2^k behind on its left. Any op and size; ceil(log2 p) rounds of n bytes, and at most two segments
 * of scratch space. The exclusive form first shifts every contribution one rank up, then scans ranks 1 and above.
 */
public final class RecursiveDoublingScan {
    private RecursiveDoublingScan() {}

    public static void inclusive(ScheduleBuilder steps, Call call) {
        for (Call segment : call.slices(call.segment())) {
            scanFrom(0, call, new Partial(steps, segment.input(), segment.output()));
        }
    }

    public static void exclusive(ScheduleBuilder steps, Call call) {
        for (Call segment : call.slices(call.segment())) {
            steps.scope(() -> shiftAndScan(steps, segment));
        }
    }

    public static double cost(CostModel call) {
        double segments = call.slices((double) call.segment());
        double segment = call.bytes() / segments;
        Placement where = call.placement();
        int shift = call.collective() == Collective.EXSCAN ? 1 : 0;
        double nanos = shift * (call.trips(1) + call.exchange(1, segment, segment * where.mostRunsOnAHost()));
        for (int distance = 1; distance < call.ranks() - shift; distance *= 2) {
            // Only the ranks within this distance of a run's end send to another host.
            double crossing = Math.min(where.mostOnAHost(), (double) distance * where.mostRunsOnAHost());
            nanos += call.trips(1) + call.exchange(1, segment, crossing * segment) + CostModel.reduce(segment);
        }
        return segments * nanos;
    }

    private static void shiftAndScan(ScheduleBuilder steps, Call segment) {
        int rank = segment.rank();
        boolean sends = rank < segment.size() - 1;
        if (sends) {
            steps.send(segment.input(), rank + 1);
        }
        if (rank == 0) {
            steps.awaitAll();
            return;
        }
        Block result = segment.output();
        Block shifted = sends && segment.input().equals(result) ? steps.scratch(result.bytes()) : result;
        steps.receive(shifted, rank - 1);
        steps.awaitAll();
        scanFrom(1, segment, new Partial(steps, shifted, result));
    }

    private static void scanFrom(int first, Call call, Partial prefix) {
        int rank = call.rank();
        for (int distance = 1; distance < call.size() - first; distance *= 2) {
            int to = rank + distance < call.size() ? rank + distance : Partial.NOBODY;
            int from = rank - distance >= first ? rank - distance : Partial.NOBODY;
            prefix.exchange(to, from, true);
        }
        prefix.settle();
    }
}
