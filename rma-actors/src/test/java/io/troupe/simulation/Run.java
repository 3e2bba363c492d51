package io.troupe.simulation;

import static io.troupe.simulation.Scenario.check;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.LocalRank;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** One seed's run, and the invariants that no one rank can check by itself. */
final class Run implements Scenario {
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(20);
    private static final long MOST_EVENTS_PER_RANK = 3_000_000;

    final long seed;
    final EventQueue events;
    final SimulatedCluster cluster;
    final Faults faults;
    final int rounds;
    final int stepsPerRound;
    final boolean endsInMismatch;
    final Map<Integer, LocalRank> ranks = new TreeMap<>();

    /** The nodes whose programs stopped before their last round. */
    final BitSet quitters = new BitSet();

    int mismatchesMade;

    private final Map<Integer, Object> decisions = new HashMap<>();
    private final Set<String> claims = new HashSet<>();
    private boolean mismatchReported;

    /** With {@code size} 0 the seed picks from 2 to 9 ranks. */
    Run(long seed, int size) {
        this.seed = seed;
        this.events = new EventQueue(seed);
        int nodes = size == 0 ? 2 + events.random.nextInt(8) : size;
        this.cluster = SimulatedCluster.withDrawnSettings(events, nodes, 1 + (int) events.upTo(nodes));
        this.faults = new Faults(cluster);
        this.rounds = nodes > 16 ? 2 : 1 + events.random.nextInt(4);
        this.stepsPerRound = nodes > 16 ? 3 : 2 + events.random.nextInt(7);
        this.endsInMismatch = events.chance(0.2);
    }

    @Override
    public SimulatedCluster cluster() {
        return cluster;
    }

    @Override
    public void execute() {
        try {
            cluster.hosts.forEach(host -> host.node().run(new Program(this, host.node())));
            // With nothing left to do, every timer lapses and the events run out.
            for (long count = 0; events.runNext(); count++) {
                if (events.nanos() > LONGEST_NANOS || count > MOST_EVENTS_PER_RANK * cluster.hosts.size()) {
                    break;
                }
            }
            cluster.checkNothingHangs();
            checkNoHealthyRankIsConvicted();
            checkMismatchIsReported();
            cluster.checkNothingIsLeft();
        } finally {
            cluster.stop();
        }
    }

    void onThrown(SimulatedNode node, TroupeException e) {
        mismatchReported |= e.reason() == Reason.MISMATCH;
        check(faults.hasDisturbed(), "a call threw on node " + node.index + ", although nothing went wrong");
        check(
                e.reason() != Reason.MISMATCH || mismatchesMade > 0 || !quitters.isEmpty() || !faults.victims.isEmpty(),
                "node " + node.index + " saw a mismatch that the program did not make");
        check(!e.getMessage().contains("it threw"), "Troupe threw: " + e.getMessage());
    }

    void onDecision(int number, Object decision) {
        Object first = decisions.putIfAbsent(number, decision);
        check(
                first == null || first.equals(decision),
                "agreement " + number + " gave both " + first + " and " + decision);
    }

    void claim(String what) {
        check(claims.add(what), "two ranks got " + what);
    }

    /** In a run without faults, each communicator and window that was closed is soon forgotten. */
    void onFinished(SimulatedNode node, boolean onWorld) {
        if (!faults.hasDisturbed() && onWorld && !endsInMismatch) {
            node.sleep(TimeUnit.SECONDS.toNanos(15));
            List<Channel> open = ranks.get(node.index).channels();
            check(open.size() == 1, "node " + node.index + " still has the channels " + open);
        }
    }

    private void checkNoHealthyRankIsConvicted() {
        ranks.forEach((witness, rank) -> rank.detector()
                .losses()
                .forEach((lost, why) -> check(
                        faults.victims.get(witness) || faults.victims.get(lost) || !ranks.containsKey(lost),
                        "node " + witness + " lost the healthy node " + lost + ": " + why)));
        check(
                quitters.isEmpty()
                        || !faults.closing.isEmpty()
                        || !faults.victims.isEmpty()
                        || ranks.size() < cluster.hosts.size(),
                "the nodes " + quitters + " gave up, although none was harmed");
    }

    private void checkMismatchIsReported() {
        check(
                mismatchesMade < cluster.hosts.size() || mismatchReported || !faults.victims.isEmpty(),
                "ranks named different roots, and none was told");
    }
}
