package io.troupe.simulation;

import io.troupe.collectives.internal.elastic.LoopMember;
import io.troupe.runtime.internal.node.NodeActor;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * What happens to the members of one loop, at any moment after it has begun. It spares one member that has the state, so that the
 * loop must get to its end. The cluster gives no verdict on a node that is alive, as in an elastic job.
 */
final class LoopFaults {

    private enum Kind {
        JOIN,
        KILL,
        POWER_CUT,
        LEAVE,
        RETIRE,
        SHUTDOWN,
        INTERRUPT,
        FAILED_ALLOCATION,
        PAUSE,
        PARTITION,
        RESET,
        SILENT_CONNECTION,
        BLOCKED_PORT,
        BROKEN_LINK
    }

    private static final long LONGEST_OUTAGE_NANOS = TimeUnit.SECONDS.toNanos(40);

    private final SimulatedCluster cluster;
    private final EventQueue events;
    private final IntConsumer starter;
    private final List<Kind> kinds;
    private final double chance;
    private final BitSet withState = new BitSet();
    private final BitSet victims = new BitSet();
    private final BitSet leaving = new BitSet();
    private final Map<Integer, LoopMember> members = new HashMap<>();
    private int started;
    private int left;
    private boolean splits;
    private boolean partitioned;
    private boolean begun;

    LoopFaults(SimulatedCluster cluster, int started, IntConsumer starter) {
        this.cluster = cluster;
        this.events = cluster.events;
        this.started = started;
        this.starter = starter;
        double share = events.chance(0.05) ? 0 : 0.2 + events.random.nextDouble() * 0.6;
        boolean onlyComingAndGoing = events.chance(0.25);
        this.kinds = Stream.of(Kind.values())
                .filter(kind -> !onlyComingAndGoing || kind.compareTo(Kind.PAUSE) < 0)
                .filter(kind -> events.chance(kind == Kind.JOIN ? 2 * share : share))
                .toList();
        this.chance = 0.01 + events.random.nextDouble() / 10;
        this.left = 1 + events.random.nextInt(16);
        cluster.lossChance = onlyComingAndGoing || events.chance(0.5) ? 0 : events.random.nextDouble() / 4;
    }

    /** Whether anything may have made members that are alive work apart. */
    boolean maySplitTheLoop() {
        return splits || cluster.lossChance > 0 || cluster.network.resetChance > 0;
    }

    boolean hasBegun() {
        return begun;
    }

    boolean isVictim(int index) {
        return victims.get(index);
    }

    boolean isToLeave(int index) {
        return leaving.get(index);
    }

    void onJoining(int index, LoopMember member) {
        members.put(index, member);
    }

    void onJoined(int index) {
        withState.set(index);
    }

    void onClosing(int index) {
        withState.clear(index);
    }

    void onStepDone() {
        begun = true;
    }

    void onStep(int index) {
        if (begun && !kinds.isEmpty() && events.chance(chance)) {
            injectSoon();
        }
    }

    /** One fault often brings another, so that some fall in the recovery from the last, or in a transfer of state. */
    private void injectSoon() {
        long delay = events.chance(0.7)
                ? events.random.nextLong(1 + 30 * cluster.network.delay())
                : events.upTo(4_000_000_000L);
        events.after(delay, () -> {
            if (left-- > 0) {
                inject(kinds.get(events.random.nextInt(kinds.size())), events.random.nextInt(started));
                if (events.chance(0.5)) {
                    injectSoon();
                }
            }
        });
    }

    private void inject(Kind kind, int index) {
        if (kind == Kind.JOIN) {
            if (started < cluster.hosts.size()) {
                events.note("FAULT JOIN of node " + started);
                starter.accept(started++);
            }
            return;
        }
        SimulatedNode node = cluster.node(index);
        boolean ends = kind.compareTo(Kind.PAUSE) < 0;
        boolean isLast = withState.stream().noneMatch(other -> other != index && !victims.get(other));
        if (node.isDead() || cluster.isSilent(node) || (ends && isLast) || (kind == Kind.PARTITION && partitioned)) {
            return;
        }
        events.note("FAULT " + kind + " on node " + index);
        splits |= !ends;
        if (ends) {
            victims.set(index);
        }
        switch (kind) {
            case KILL, POWER_CUT -> cluster.kill(index, kind == Kind.POWER_CUT);
            case LEAVE -> leaving.set(index);
            case RETIRE ->
                node.execute(() -> Optional.ofNullable(members.get(index)).ifPresent(LoopMember::leaveBetweenSteps));
            case SHUTDOWN ->
                cluster.tell(index, new NodeActor.Quit("this node is shutting down", new CompletableFuture<>()));
            case INTERRUPT -> node.interrupt();
            case FAILED_ALLOCATION -> cluster.failNextAllocation(index);
            case PAUSE -> {
                cluster.setPaused(index, true);
                events.after(outage(), () -> cluster.setPaused(index, false));
            }
            case PARTITION -> partition(index);
            case RESET -> cluster.breakConnection(node, Network.Block.NONE, false);
            case SILENT_CONNECTION -> cluster.breakConnection(node, Network.Block.NONE, true);
            case BLOCKED_PORT -> cluster.breakConnection(node, Network.Block.DIRECT, false);
            default -> cluster.breakConnection(node, Network.Block.ALL, false);
        }
    }

    private void partition(int index) {
        BitSet side = new BitSet();
        side.set(index);
        events.random.ints(events.random.nextInt(4), 0, cluster.hosts.size()).forEach(side::set);
        events.note("  which cuts off " + side);
        partitioned = true;
        cluster.network.partition(side);
        events.after(outage(), () -> {
            events.note("the partition heals");
            partitioned = false;
            cluster.network.partition(new BitSet());
        });
    }

    private long outage() {
        return events.chance(0.3)
                ? events.upTo(LONGEST_OUTAGE_NANOS)
                : events.random.nextLong(LONGEST_OUTAGE_NANOS / 4);
    }
}
