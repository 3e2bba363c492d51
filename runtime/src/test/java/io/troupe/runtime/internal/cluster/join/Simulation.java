package io.troupe.runtime.internal.cluster.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.join.Rendezvous.IfNameInUse;
import io.troupe.runtime.internal.cluster.protocol.Candidate;
import io.troupe.runtime.internal.cluster.protocol.Candidate.Term;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import io.troupe.runtime.internal.cluster.protocol.Proposal;
import io.troupe.runtime.internal.cluster.protocol.Standing;
import io.troupe.runtime.internal.roster.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;

/** Nodes that join one name over a network that delays and loses messages but keeps each pair's in order. */
final class Simulation {
    static final Duration TIMEOUT = Duration.ofSeconds(6);

    private static final int TICK_MILLIS = 100;
    private static final int LONGEST_DELAY_MILLIS = 5;

    private record Event(long at, long order, Runnable action) {}

    final List<SimulatedNode> nodes = new ArrayList<>();

    private final Random random;
    private final double lossRate;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long scheduled;
    private int deliveries;
    private int crashAtDelivery = -1;
    private Runnable crash = () -> {};

    Simulation(long seed, int count, double lossRate) {
        this.random = new Random(seed);
        this.lossRate = lossRate;
        for (int node = 0; node < count; node++) {
            nodes.add(new SimulatedNode(new NodeId("10.0.0." + (node + 1), 2552, node)));
        }
        nodes.forEach(node -> nodes.forEach(other -> node.members.add(other.id)));
    }

    SimulatedNode node(int index) {
        return nodes.get(index);
    }

    int deliveries() {
        return deliveries;
    }

    /** Each survivor finds the victim unreachable at a time of its own, and then may hear that it was removed. */
    void crashAtDelivery(int delivery, SimulatedNode victim, boolean downed) {
        crashAtDelivery = delivery;
        crash = () -> {
            victim.crashed = true;
            for (SimulatedNode node : nodes) {
                long noticed = now + random.nextInt(1000);
                at(noticed, () -> node.see(() -> node.unreachable.add(victim.id)));
                if (downed) {
                    at(noticed + random.nextInt(1000), () -> node.see(() -> node.members.remove(victim.id)));
                }
            }
        };
    }

    void run() {
        while (!events.isEmpty()) {
            Event event = events.remove();
            now = event.at();
            assertThat(now)
                    .as("the clock of a simulation that should have ended")
                    .isLessThan(10 * TIMEOUT.toMillis());
            event.action().run();
        }
    }

    void at(long time, Runnable action) {
        events.add(new Event(time, scheduled++, action));
    }

    final class SimulatedNode implements Rendezvous.Host {
        final NodeId id;
        final Set<NodeId> members = new HashSet<>();
        final Set<NodeId> unreachable = new HashSet<>();
        List<Term> terms = List.of(new Term("version", "1"));
        String advertised;
        IfNameInUse ifNameInUse = IfNameInUse.WAIT;
        boolean crashed;
        Rendezvous rendezvous;
        Proposal world;
        List<NodeId> ranks;
        String failure;
        long decidedAt = -1;

        private final Map<NodeId, Long> lastArrival = new HashMap<>();

        SimulatedNode(NodeId id) {
            this.id = id;
            this.advertised = id.host();
        }

        void joinAt(long time, int size) {
            joinAt(time, size, Candidate.ANY_RANK);
        }

        void joinAt(long time, int size, int rank) {
            at(time, () -> {
                world = null;
                ranks = null;
                failure = null;
                decidedAt = -1;
                Candidate self =
                        new Candidate(id, random.nextLong(), now, size, rank, new Endpoint(advertised, 1, ""), terms);
                rendezvous = new Rendezvous(self, TIMEOUT, now + TIMEOUT.toMillis(), ifNameInUse, view(), this);
                tick(rendezvous);
            });
        }

        void closeAt(long time) {
            at(time, () -> rendezvous.release(world.world()));
        }

        void see(Runnable change) {
            change.run();
            if (rendezvous != null && !crashed) {
                rendezvous.onView(view());
            }
        }

        private ClusterView view() {
            return new ClusterView(members, unreachable);
        }

        private void tick(Rendezvous ticked) {
            if (!crashed && ticked.equals(rendezvous) && ticked.needsTicks()) {
                ticked.onTick();
                at(now + TICK_MILLIS, () -> tick(ticked));
            }
        }

        private void receive(NodeId from, Standing standing, boolean answerWanted) {
            if (deliveries++ == crashAtDelivery) {
                crash.run();
            }
            if (crashed) {
                return;
            }
            if (rendezvous != null) {
                rendezvous.onStanding(from, standing, answerWanted);
            } else if (answerWanted) {
                send(from, new Standing.Absent(), false);
            }
        }

        @Override
        public long nowMillis() {
            return now;
        }

        @Override
        public void send(NodeId to, Standing standing, boolean answerWanted) {
            if (random.nextDouble() >= lossRate) {
                long arrival = lastArrival.merge(to, now + 1 + random.nextInt(LONGEST_DELAY_MILLIS), Math::max);
                at(arrival, () -> node((int) to.uid()).receive(id, standing, answerWanted));
            }
        }

        @Override
        public Proposal propose(List<Long> tickets) {
            return new Proposal(random.nextLong(), "", tickets);
        }

        @Override
        public void formed(Proposal proposal, List<Candidate> candidates) {
            decide();
            world = proposal;
            ranks = candidates.stream().map(Candidate::node).toList();
        }

        @Override
        public void failed(Reason kind, String reason) {
            decide();
            failure = reason;
        }

        private void decide() {
            assertThat(decidedAt).as("an earlier outcome of this join").isNegative();
            decidedAt = now;
        }
    }
}
