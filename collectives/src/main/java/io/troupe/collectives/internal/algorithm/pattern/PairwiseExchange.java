package io.troupe.collectives.internal.algorithm.pattern;

import static java.lang.Math.floorMod;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Swaps blocks with every other rank directly. At turn t rank r meets rank t - r, so the two agree on their turn. As
 * all ranks keep that one order, each may have as many turns under way as suits it without deadlock. In place, it takes
 * as many at a time as fit a slab of scratch space. Otherwise it starts a turn whenever its oldest one ends.
 */
public final class PairwiseExchange {
    /** Up to this many peers sends go first, for latency; beyond, receives do, so that messages find them posted. */
    private static final int FEW_PEERS = 4;

    private static final int MAX_SWAPS = ScheduleBuilder.MAX_OUTSTANDING / 2;

    private record Swap(int peer, Block from, Block into) {}

    private PairwiseExchange() {}

    /** Leaves the last round open, for the caller's own block. A swap whose two blocks are one goes through scratch. */
    public static void plan(ScheduleBuilder steps, Call call, IntFunction<Block> sent, IntFunction<Block> received) {
        List<Swap> swaps = IntStream.range(0, call.size())
                .map(turn -> floorMod(turn - call.rank(), call.size()))
                .filter(peer -> peer != call.rank())
                .mapToObj(peer -> new Swap(peer, sent.apply(peer), received.apply(peer)))
                .toList();
        if (swaps.size() <= MAX_SWAPS || call.input().equals(call.output())) {
            addRounds(steps, call, swaps);
            return;
        }
        for (Swap swap : swaps) {
            steps.awaitFirst(steps.transfers() - 2 * (MAX_SWAPS - 1));
            steps.receive(swap.into(), swap.peer());
            steps.send(swap.from(), swap.peer());
        }
    }

    private static void addRounds(ScheduleBuilder steps, Call call, List<Swap> swaps) {
        List<Swap> batch = new ArrayList<>();
        long staged = 0;
        for (Swap swap : swaps) {
            long toStage = swap.from().equals(swap.into()) ? swap.from().bytes() : 0;
            if (batch.size() == MAX_SWAPS || staged + toStage > call.slab()) {
                addRound(steps, call, batch);
                batch.clear();
                staged = 0;
            }
            batch.add(swap);
            staged += toStage;
        }
        addRound(steps, call, batch);
    }

    /** The time to swap a block of so many bytes with every other rank. */
    public static double cost(CostModel call, double each) {
        double others = call.ranks() - 1;
        return call.trips(Math.ceil(others / MAX_SWAPS)) + call.grant(each) + call.exchange(call.fan(), others * each);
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
