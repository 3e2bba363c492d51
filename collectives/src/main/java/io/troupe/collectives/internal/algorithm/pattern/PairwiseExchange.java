package io.troupe.collectives.internal.algorithm.pattern;

import static java.lang.Math.floorMod;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Swaps blocks with every other rank directly. At turn t rank r meets rank t - r, so the two agree on their
 * turn. As all ranks keep that one order, each may put as many turns into a round as suits it
 * without deadlock: in place, as many as fit a slab of scratch space.
 */
public final class PairwiseExchange {
    /** Up to this many peers sends go first, for latency; beyond, receives do, so that messages find them posted. */
    private static final int FEW_PEERS = 4;

    private record Swap(int peer, Block from, Block into) {}

    private PairwiseExchange() {}

    /** Leaves the last round open, for the caller's own block. A swap whose two blocks are one goes through scratch. */
    public static void plan(ScheduleBuilder steps, Call call, IntFunction<Block> sent, IntFunction<Block> received) {
        List<Swap> batch = new ArrayList<>();
        long staged = 0;
        for (int turn = 0; turn < call.size(); turn++) {
            int peer = floorMod(turn - call.rank(), call.size());
            if (peer == call.rank()) {
                continue;
            }
            Swap swap = new Swap(peer, sent.apply(peer), received.apply(peer));
            long toStage = swap.from().equals(swap.into()) ? swap.from().bytes() : 0;
            if (2 * batch.size() == ScheduleBuilder.MAX_OUTSTANDING || staged + toStage > call.slab()) {
                addRound(steps, call, batch);
                batch.clear();
                staged = 0;
            }
            batch.add(swap);
            staged += toStage;
        }
        addRound(steps, call, batch);
    }

    private static void addRound(ScheduleBuilder steps, Call call, List<Swap> batch) {
        // Within a round each rank starts with the one ahead of it, so that no two send to the same rank at once.
        batch.sort(Comparator.comparingInt(swap -> floorMod(swap.peer() - call.rank(), call.size())));
        steps.awaitAll();
        steps.scope(() ->
                post(steps, batch.stream().map(swap -> staged(steps, swap)).toList()));
    }

    private static void post(ScheduleBuilder steps, List<Swap> swaps) {
        boolean receivesFirst = swaps.size() > FEW_PEERS;
        if (receivesFirst) {
            swaps.forEach(swap -> steps.receive(swap.into(), swap.peer()));
        }
        swaps.forEach(swap -> steps.send(swap.from(), swap.peer()));
        if (!receivesFirst) {
            swaps.forEach(swap -> steps.receive(swap.into(), swap.peer()));
        }
    }

    private static Swap staged(ScheduleBuilder steps, Swap swap) {
        if (!swap.from().equals(swap.into())) {
            return swap;
        }
        Block copy = steps.scratch(swap.from().bytes());
        steps.copy(swap.from(), copy);
        return new Swap(swap.peer(), copy, swap.into());
    }
}
