package io.troupe.simulation;

import io.troupe.collectives.SimulatedWorlds;
import io.troupe.runtime.internal.join.JoinRequest;
import io.troupe.runtime.internal.node.JoinedWorld;
import io.troupe.runtime.internal.node.NodeActor;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What it takes for so many ranks to join a world and close it.
 *
 * @param controlMessages those that would go through Artery
 * @param contacts the most nodes that any one but the registrar sent a control message to
 * @param writes to the links, each of which holds a notice or more
 * @param signals the other writes, which start, acknowledge or end a stream
 */
record JoinCosts(int ranks, long controlMessages, int contacts, int links, long writes, long signals) {
    static JoinCosts at(int ranks) {

        EventQueue events = new EventQueue(0);
        SimulatedCluster cluster =
                new SimulatedCluster(events, ranks, 64, ActorHost.DEFAULTS.withOnlyPath("troupe"), 1024, false);
        try {
            AtomicInteger ended = new AtomicInteger();
            for (int index = 0; index < ranks; index++) {
                CompletableFuture<JoinedWorld> joining = new CompletableFuture<>();
                cluster.tell(index, new NodeActor.Join(new JoinRequest("world", ranks, OptionalInt.empty()), joining));
                var unused = joining.thenCompose(world -> {
                            SimulatedWorlds.communicatorOf(world).closeAsync();
                            return world.rank().departure().ended();
                        })
                        .thenRun(ended::incrementAndGet);
            }
            while (ended.get() < ranks) {
                if (!events.runNext() || events.nanos() > TimeUnit.MINUTES.toNanos(1)) {
                    throw new AssertionError("only " + ended + " of " + ranks + " ranks joined and closed");
                }
            }
            int[] contacts = cluster.contacts.stream()
                    .mapToInt(BitSet::cardinality)
                    .sorted()
                    .toArray();
            return new JoinCosts(
                    ranks,
                    cluster.controlMessages,
                    contacts[Math.max(0, ranks - 2)],
                    cluster.network.pipes.size(),
                    cluster.network.writes,
                    cluster.network.signals);
        } finally {
            cluster.stop();
        }
    }
}
