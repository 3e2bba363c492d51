package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Sizes;
import java.util.function.IntToLongFunction;

/**
 * Reduce-scatter by recursive halving, a slab of the vector at a time. Halving in rank order leaves each share with the
 * node whose number is its owner's reversed, so a last round delivers them. Any op, and unequal shares. log2 p + 1
 * rounds a slab, one more if p is not a power of two, and a slab of scratch space. The halves are even only while the
 * whole vector fits one slab.
 */
public final class HalvingReduceScatter {
    private HalvingReduceScatter() {}

    public static void plan(ScheduleBuilder steps, Call call) {
        Butterfly butterfly = new Butterfly(steps, call);
        Sizes sizes = call.shape().received();
        Block scratch = steps.scratch(butterfly.acts() ? Math.min(call.slab(), sizes.total()) : 0);
        for (long at : Pieces.starts(sizes.total(), call.slab())) {
            Block input = call.input().clip(at, call.slab());
            IntToLongFunction cuts = rank -> Math.max(0, Math.min(sizes.offset(rank) - at, input.bytes()));
            Pieces shares = new Pieces(scratch.slice(0, input.bytes()), cuts);
            butterfly.reduceScatter(
                    input, new Pieces(shares.whole(), node -> cuts.applyAsLong(butterfly.firstRank(node))));

            // In place this overwrites only input from this slab or earlier ones, which is spent.
            long delivered = Math.max(0, at - sizes.offset(call.rank()));
            Block result = call.output().clip(delivered, shares.get(call.rank()).bytes());
            deliver(steps, butterfly, call.rank(), shares, result);
        }
    }

    public static double cost(CostModel call) {
        double total = (double) call.bytes() * call.ranks();
        double slabs = Math.max(1, Math.ceil(total / call.slab()));
        // The last round may deliver the shares of two ranks. Past one slab, the shares of a slab are those of a few
        // ranks, which all the data has to pass through.
        double slab = total / slabs;
        double unevenness = Math.min(Math.getExponent(slabs), call.log()) * slab;
        return slabs
                * (Butterfly.halvingCost(call, slab)
                        + call.exchange(0, unevenness)
                        + call.trips(1)
                        + call.exchange(2, 2.0 * Math.min(call.bytes(), call.slab())));
    }

    private static void deliver(ScheduleBuilder steps, Butterfly butterfly, int rank, Pieces shares, Block result) {
        int mirror = butterfly.pieceOf(butterfly.node());
        if (butterfly.acts()) {
            for (int owner = butterfly.firstRank(mirror); owner < butterfly.firstRank(mirror + 1); owner++) {
                if (owner != rank) {
                    steps.send(shares.get(owner), owner);
                }
            }
        }
        if (butterfly.actor(mirror) == rank) {
            steps.copy(shares.get(rank), result);
        } else {
            steps.receive(result, butterfly.actor(mirror));
        }
        steps.awaitAll();
    }
}
