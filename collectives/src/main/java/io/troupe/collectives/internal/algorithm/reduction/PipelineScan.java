package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * Scan along the chain of ranks: each extends the prefix of one piece while it sends the last one on. Any op and size.
 * Each link carries n once, but the last rank waits p - 1 piece times for its first. The inclusive form needs no
 * scratch space, the exclusive one two pieces.
 */
public final class PipelineScan {
    private PipelineScan() {}

    public static void inclusive(ScheduleBuilder steps, Call call) {
        for (Call segment : call.slices(call.piece(call.agreedBytes()))) {
            Partial prefix = new Partial(steps, segment.input(), segment.output());
            if (call.rank() > 0) {
                prefix.absorb(call.rank() - 1, true);
            }
            passOn(steps, call, prefix.value());
            prefix.settle();
        }
    }

    public static void exclusive(ScheduleBuilder steps, Call call) {
        DoubleBuffer buffers = new DoubleBuffer(steps);
        for (Call segment : call.slices(call.piece(call.agreedBytes()))) {
            Block result = segment.output();
            if (call.rank() == 0) {
                passOn(steps, call, segment.input());
            } else if (call.rank() == call.size() - 1) {
                steps.receive(result, call.rank() - 1);
                steps.awaitAll();
            } else {
                Block extended = buffers.next(result.bytes());
                Block own = segment.input().equals(result) ? extended : segment.input();
                steps.copy(segment.input(), own);
                steps.receive(result, call.rank() - 1);
                steps.awaitAll();
                steps.reduce(result, own, extended);
                passOn(steps, call, extended);
            }
        }
    }

    public static double cost(CostModel call) {
        double first = Math.min((double) call.bytes(), call.piece());
        return call.chain() + CostModel.reduce(call.bytes() + (call.ranks() - 1) * first) + call.exchange(1, 0);
    }

    private static void passOn(ScheduleBuilder steps, Call call, Block prefix) {
        if (call.rank() < call.size() - 1) {
            steps.awaitAll();
            steps.send(prefix, call.rank() + 1);
        }
    }
}
