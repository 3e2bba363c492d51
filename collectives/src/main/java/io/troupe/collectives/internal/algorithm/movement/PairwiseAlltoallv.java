package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.PairwiseExchange;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Each pair of ranks swaps its blocks directly, as one message each way, empty ones too, so that two ranks that
 * disagree on a size find out. Any size; p - 1 messages a rank. In place it needs a slab of scratch space, or the
 * largest block if that is more.
 */
public final class PairwiseAlltoallv {
    private PairwiseAlltoallv() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Pieces sent = call.sent();
        Pieces received = call.received();
        PairwiseExchange.plan(steps, call, sent::get, received::get);
        steps.copy(sent.get(call.rank()), received.get(call.rank()));
    }
}
