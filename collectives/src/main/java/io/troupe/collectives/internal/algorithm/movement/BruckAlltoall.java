package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.function.BiConsumer;

/**
 * Bruck's alltoall, for small equal blocks. Slot i starts with the block for the rank i ahead. In round k the slots
 * with bit k set move 2^k ranks on, in one message, so slot i ends with the block from the rank i behind. Any size;
 * ceil(log2 p) latencies, about pn/2 bytes in each, and 2pn of scratch space.
 */
public final class BruckAlltoall {
    private BruckAlltoall() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        int size = call.size();
        int rank = call.rank();
        Pieces sent = call.sent();
        Pieces slots = sent.over(steps.scratch(call.input().bytes()));
        Pieces outgoing = sent.over(steps.scratch(sent.range(0, size / 2).bytes()));
        Pieces incoming = sent.over(steps.scratch(outgoing.whole().bytes()));

        steps.copy(sent.range(rank, size), slots.range(0, size - rank));
        steps.copy(sent.range(0, rank), slots.range(size - rank, size));
        for (int distance = 1; distance < size; distance *= 2) {
            int count = forEachRun(size, distance, slots, outgoing, steps::copy);
            steps.send(outgoing.range(0, count), call.ahead(distance));
            steps.receive(incoming.range(0, count), call.ahead(-distance));
            steps.awaitAll();
            forEachRun(size, distance, slots, incoming, (run, packed) -> steps.copy(packed, run));
        }
        Pieces received = call.received();
        for (int slot = 0; slot < size; slot++) {
            steps.copy(slots.get(slot), received.get(call.ahead(-slot)));
        }
    }

    public static double cost(CostModel call) {
        double moved = call.log() * call.ranks() / 2.0 * call.bytes();
        // Its 2p small copies each cost about a quarter of a message within a host.
        return call.trips(call.log())
                + call.exchange(call.log(), moved)
                + CostModel.copy(2 * moved + 2.0 * call.ranks() * call.bytes())
                + call.withinTeam(call.collective(), 0).exchange(call.ranks() / 2.0, 0);
    }

    /** Pairs each run of slots that have the bit set with its place in a message, and counts those slots. */
    private static int forEachRun(int size, int bit, Pieces slots, Pieces message, BiConsumer<Block, Block> action) {
        int count = 0;
        for (int first = bit; first < size; first += 2 * bit) {
            int length = Math.min(bit, size - first);
            action.accept(slots.range(first, first + length), message.range(count, count + length));
            count += length;
        }
        return count;
    }
}
