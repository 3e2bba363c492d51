package io.troupe.collectives.internal.algorithm.movement;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The neighbour collectives: one message for each edge, a rank's edges to itself included. All go in one round, since
 * a graph has no order of edges that every rank knows. Repeated edges between two ranks match in slot order.
 */
public final class NeighborExchange {
    /** Up to this many sources, a three-dimensional grid's, sends go first; beyond, receives do. */
    private static final int FEW_SOURCES = 6;

    private NeighborExchange() {}

    public static void allgather(ScheduleBuilder steps, Call call) {
        exchange(steps, call, slot -> call.input());
    }

    public static void alltoall(ScheduleBuilder steps, Call call) {
        exchange(steps, call, call.sent()::get);
    }

    private static void exchange(ScheduleBuilder steps, Call call, IntFunction<Block> sent) {
        if (call.place().sources().size() > FEW_SOURCES) {
            receiveAll(steps, call);
            sendAll(steps, call.place(), sent);
        } else {
            sendAll(steps, call.place(), sent);
            receiveAll(steps, call);
        }
    }

    private static void sendAll(ScheduleBuilder steps, Place place, IntFunction<Block> sent) {
        for (int i = 0; i < place.destinations().size(); i++) {
            // On a grid the plus block goes first: a neighbour on both sides receives into its minus slot first.
            int slot = place.cartesian() ? i ^ 1 : i;
            int peer = place.destinations().get(slot);
            if (peer >= 0) {
                steps.send(sent.apply(slot), peer);
            }
        }
    }

    private static void receiveAll(ScheduleBuilder steps, Call call) {
        List<Integer> sources = call.place().sources();
        Pieces received = call.received();
        for (int slot = 0; slot < sources.size(); slot++) {
            if (sources.get(slot) >= 0) {
                steps.receive(received.get(slot), sources.get(slot));
            }
        }
    }
}
