package io.troupe.simulation;

import static io.troupe.simulation.Scenario.check;

import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.collectives.internal.elastic.LoopSpec;
import io.troupe.collectives.internal.elastic.LoopState;
import io.troupe.collectives.internal.elastic.Vectors;
import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's history of an elastic loop: members die, pause, leave, join and are cut off, and all must get the same states. */
final class LoopRun implements Scenario {

    static final int SHARDS = 12;
    static final int STEPS = 100;

    private static final long MODULUS = 1_000_000_007;
    private static final long LONGEST_NANOS = TimeUnit.MINUTES.toNanos(30);
    private static final int NODES = 8;

    /** The state before each step. */
    static final long[] STATES = Stream.iterate(new long[] {0, 0}, at ->
                    new long[] {at[0] + 1, next(at[1], 144 * at[0] + 66)})
            .limit(STEPS + 1)
            .mapToLong(at -> at[1])
            .toArray();

    private final EventQueue events;
    private final SimulatedCluster cluster;
    private final LoopFaults faults;
    private final int founders;
    private final int length;
    private final long taskNanos;
    /** The last node to run each shard of each step, plus one. */
    private final int[][] runners = new int[STEPS][SHARDS];

    private int finished;

    LoopRun(long seed) {
        this.events = new EventQueue(seed);
        this.cluster = SimulatedCluster.withDrawnSettings(events, NODES, 1 + (int) events.upTo(NODES));
        this.founders = 1 + events.random.nextInt(4);
        this.length = 1 + (int) events.upTo(120);
        this.taskNanos = events.upTo(TimeUnit.MILLISECONDS.toNanos(100));
        this.faults = new LoopFaults(cluster, founders, index -> start(index, events.chance(0.5) ? 0 : founders));
    }

    static long next(long state, long sum) {
        return (31 * state + sum) % MODULUS;
    }

    @Override
    public SimulatedCluster cluster() {
        return cluster;
    }

    @Override
    public void execute() {
        try {
            IntStream.range(0, founders).forEach(index -> start(index, founders));
            while (events.runNext() && events.nanos() < LONGEST_NANOS) {
                // With nothing left to do, every timer lapses and the events run out.
            }
            cluster.checkNothingHangs();
            check(finished > 0, "no member got to the end");

            cluster.checkNothingIsLeft();
        } finally {
            cluster.stop();
        }
    }

    private void start(int index, int size) {
        cluster.node(index).run(() -> program(index, size));
    }

    private void program(int index, int size) {
        SimulatedNode node = cluster.node(index);
        long[] state = new long[1];
        // These depend on the order of every addition.
        double[] weights = new double[length];
        LoopState both = new LoopState(List.of(Data.of(state), Data.of(weights)));
        LoopMember loop = new LoopMember(
                cluster.loopHost(index),
                new LoopSpec("loop", size, false, SHARDS, both, Optional.empty(), Duration.ZERO, LoopSpec.NO_SEEDS));
        try {
            faults.onJoining(index, loop);
            loop.join();
            events.note("node " + index + " has joined at step " + loop.step());
            check(
                    loop.step() > 0 || index < founders || !faults.hasBegun(),
                    "node " + index + " began again at step 0");
            faults.onJoined(index);
            while (loop.step() < STEPS && !faults.isToLeave(index)) {
                long step = loop.step();
                check(state[0] == STATES[(int) step], "node " + index + " has " + state[0] + " before step " + step);
                faults.onStep(index);
                double[] total = new double[length];
                loop.sum(Vectors.DOUBLES, total, (shard, part) -> work(node, step, shard, part));
                check(
                        Arrays.equals(total, sum(step, 0, SHARDS)),
                        "node " + index + " has a wrong total of step " + step);
                faults.onStepDone();
                state[0] = next(state[0], (long) total[0]);
                Arrays.setAll(weights, at -> weights[at] / 2 + total[at]);
            }
            check(state[0] == STATES[(int) loop.step()], "node " + index + " ends with " + state[0]);
            finished += loop.step() == STEPS ? 1 : 0;
            events.note("node " + index + " closes at step " + loop.step());
        } catch (TroupeException e) {
            events.note("node " + index + ": " + e.getMessage());
            boolean cameTooLate =
                    loop.step() < 0 && finished > 0 && (e.reason() == Reason.CLOSED || e.reason() == Reason.TIMEOUT);
            check(cameTooLate || faults.isVictim(index), "node " + index + " failed: " + e.getMessage());
        }
        faults.onClosing(index);
        loop.close();
    }

    private void work(SimulatedNode node, long step, int shard, double[] part) {
        check(DoubleStream.of(part).allMatch(value -> value == 0), "a part was not zeroed");
        int earlier = runners[(int) step][shard] - 1;
        check(
                earlier < 0 || faults.isVictim(earlier) || faults.isVictim(node.index) || faults.maySplitTheLoop(),
                "node " + node.index + " does shard " + shard + " of step " + step + " again, after node " + earlier);
        runners[(int) step][shard] = node.index + 1;
        System.arraycopy(sum(step, shard, shard + 1), 0, part, 0, length);
        if (events.chance(0.1)) {
            node.sleep(events.upTo(10 * taskNanos));
        }
    }

    /** The first element of shard j at step k is 12k + j. */
    private double[] sum(long step, int first, int end) {
        double[] sum = new double[length];
        if (end - first == 1) {
            Arrays.setAll(
                    sum, at -> at == 0 ? SHARDS * step + first : Math.scalb(1.0 / (step + at + first), first * at % 7));
            return sum;
        }
        int half = 1;
        while (2 * half < end - first) {
            half *= 2;
        }
        double[] left = sum(step, first, first + half);
        double[] right = sum(step, first + half, end);
        Arrays.setAll(sum, at -> left[at] + right[at]);
        return sum;
    }
}
