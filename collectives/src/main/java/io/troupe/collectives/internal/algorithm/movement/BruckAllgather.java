package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.List;

/**
 * Bruck's allgather. In round k a rank holds the 2^k blocks from its own onwards, and fetches the next 2^k from the
 * rank that far ahead. Blocks go straight to their final places, so there is neither scratch space nor a closing
 * rotation; a run that wraps past the last rank is two messages. Any size, and unequal blocks; ceil(log2 p) latencies,
 * (p - 1)n bytes.
 */
public final class BruckAllgather {
    private static final int NOBODY = -1;

    private BruckAllgather() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        circulate(steps, call, call.received(), call.input(), NOBODY);
    }

    public static double cost(CostModel call) {
        double moved = Math.max((call.ranks() - 1.0) * call.bytes(), (double) call.log() * call.longestBlock());
        // Some ranks' runs wrap, and take two messages.
        return call.trips(call.log()) + call.exchange(call.log() + 1, moved);
    }

    /** Nothing is sent to the rank {@code complete}, which has every block already. */
    static void circulate(ScheduleBuilder steps, Call call, Pieces blocks, Block own, int complete) {
        int size = call.size();
        if (size == 1) {
            steps.copy(own, blocks.get(0));
        }
        for (int held = 1; held < size; held *= 2) {
            int count = Math.min(held, size - held);
            int behind = call.ahead(-held);
            int ahead = call.ahead(held);
            if (behind != complete) {
                List<Block> outgoing = held == 1 ? List.of(own) : run(blocks, call.rank(), count, size);
                outgoing.forEach(block -> steps.send(block, behind));
            }
            if (call.rank() != complete) {
                run(blocks, ahead, count, size).forEach(block -> steps.receive(block, ahead));
            }
            if (held == 1) {
                steps.copy(own, blocks.get(call.rank()));
            }
            steps.awaitAll();
        }
    }

    private static List<Block> run(Pieces blocks, int first, int count, int size) {
        int end = first + count;
        return end <= size
                ? List.of(blocks.range(first, end))
                : List.of(blocks.range(first, size), blocks.range(0, end - size));
    }
}
