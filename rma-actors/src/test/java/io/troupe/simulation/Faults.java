package io.troupe.simulation;

import io.troupe.runtime.internal.node.NodeActor;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What goes wrong in one run. The seed draws which kinds occur at all, so that runs differ in kind. */
final class Faults {
    private enum Kind {
        INTERRUPT,
        FAILED_ALLOCATION,
        SHORT_PAUSE,
        SHORT_PARTITION,
        RESET,
        SILENT_CONNECTION,
        BLOCKED_PORT,
        BROKEN_LINK,
        KILL,
        POWER_CUT,
        LONG_PAUSE,
        LONG_PARTITION,
        SHUTDOWN,
        EARLY_CLOSE
    }

    /** The nodes that other ranks may rightly count as lost. */
    final BitSet victims = new BitSet();

    /** The nodes whose programs are to close their worlds at their next step. */
    final BitSet closing = new BitSet();

    private final SimulatedCluster cluster;
    private final EventQueue events;
    private final List<Kind> kinds;
    private final double chance;
    private int harmfulLeft;
    private int underWay;
    private boolean disturbed;
    private boolean partitioned;
    private boolean healing;

    Faults(SimulatedCluster cluster) {
        this.cluster = cluster;
        this.events = cluster.events;
        double share = events.chance(0.15) ? 0 : events.random.nextDouble() / 2;
        this.kinds = Stream.of(Kind.values())
                .filter(kind -> events.chance(kind == Kind.INTERRUPT ? 2 * share : share))
                .toList();
        this.chance = (0.02 + events.random.nextDouble()) / cluster.hosts.size();
        this.harmfulLeft = 1 + events.random.nextInt(3);
        cluster.lossChance = events.chance(0.5) ? 0 : events.random.nextDouble() / 4;
    }

    /** Whether anything has happened that may make a call throw. */
    boolean hasDisturbed() {
        return disturbed;
    }

    boolean mayEndARank() {
        return kinds.contains(Kind.EARLY_CLOSE) || kinds.contains(Kind.SHUTDOWN);
    }

    void noteDisturbance() {
        disturbed = true;
    }

    /** Returns whether all faults are over. None begins after this. */
    boolean heal() {
        healing = true;
        cluster.stopFailingAllocations();
        return underWay == 0;
    }

    /** A rank begins a step, so something may happen a moment later. */
    void onStep() {
        if (!kinds.isEmpty() && events.chance(chance)) {
            later(cluster.network.delay() + cluster.network.delay(), () -> {
                if (!healing) {
                    inject(kinds.get(events.random.nextInt(kinds.size())), events.random.nextInt(cluster.hosts.size()));
                }
            });
        }
    }

    private void inject(Kind kind, int index) {
        SimulatedNode node = cluster.node(index);
        boolean harmful = kind.compareTo(Kind.BROKEN_LINK) >= 0;
        boolean partitions = kind == Kind.SHORT_PARTITION || kind == Kind.LONG_PARTITION;
        if (node.isDead() || cluster.isSilent(node) || (partitions && partitioned) || (harmful && harmfulLeft-- <= 0)) {
            return;
        }
        events.note("FAULT " + kind + " on node " + index);
        disturbed |= harmful || kind == Kind.INTERRUPT || kind == Kind.FAILED_ALLOCATION;
        if (harmful && kind != Kind.EARLY_CLOSE) {
            victims.set(index);
        }
        switch (kind) {
            case INTERRUPT -> node.interrupt();
            case FAILED_ALLOCATION -> cluster.failNextAllocation(index);
            case SHORT_PAUSE, LONG_PAUSE -> pause(index, harmful);
            case SHORT_PARTITION, LONG_PARTITION -> partition(index, harmful);
            case RESET, SILENT_CONNECTION ->
                cluster.breakConnection(node, Network.Block.NONE, kind == Kind.SILENT_CONNECTION);
            case BLOCKED_PORT -> cluster.breakConnection(node, Network.Block.DIRECT, false);
            case BROKEN_LINK ->
                cluster.breakConnection(node, Network.Block.ALL, false).ifPresent(other -> victims.set(other.index));
            case KILL, POWER_CUT -> kill(index, kind == Kind.POWER_CUT);
            case SHUTDOWN -> {
                CompletableFuture<Void> ended = new CompletableFuture<>();
                cluster.tell(index, new NodeActor.Quit("this node is shutting down", ended));
                later(TimeUnit.SECONDS.toNanos(3), () -> kill(index, false));
            }
            case EARLY_CLOSE -> closing.set(index);
        }
    }

    private void kill(int index, boolean silently) {
        cluster.kill(index, silently);
        outage(List.of(index), SimulatedCluster.VERDICT_NANOS + 1, () -> {});
    }

    private void pause(int index, boolean lasting) {
        cluster.setPaused(index, true);
        outage(List.of(index), duration(lasting), () -> cluster.setPaused(index, false));
    }

    private void partition(int index, boolean lasting) {
        BitSet side = new BitSet();
        side.set(index);
        events.random
                .ints(events.random.nextInt((cluster.hosts.size() + 1) / 2), 0, cluster.hosts.size())
                .forEach(side::set);
        events.note("  which cuts off " + side);
        if (lasting) {
            victims.or(side);
        }
        partitioned = true;
        cluster.network.partition(side);
        outage(side.stream().boxed().toList(), duration(lasting), () -> {
            partitioned = false;
            cluster.network.partition(new BitSet());
        });
    }

    private long duration(boolean lasting) {
        return lasting
                ? SimulatedCluster.VERDICT_NANOS + events.upTo(SimulatedCluster.VERDICT_NANOS) + 1
                : events.upTo(2 * SimulatedCluster.UNREACHABLE_NANOS);
    }

    /** The cluster finds the nodes unreachable and, if that lasts, removes them. */
    private void outage(List<Integer> nodes, long nanos, Runnable end) {
        if (nanos > SimulatedCluster.UNREACHABLE_NANOS) {
            later(SimulatedCluster.UNREACHABLE_NANOS, () -> nodes.forEach(index -> cluster.setReachable(index, false)));
        }
        if (nanos > SimulatedCluster.VERDICT_NANOS) {
            later(SimulatedCluster.VERDICT_NANOS, () -> nodes.forEach(cluster::remove));
        }
        later(nanos, () -> {
            end.run();
            nodes.forEach(index -> cluster.setReachable(index, true));
        });
    }

    private void later(long nanos, Runnable action) {
        underWay++;
        events.after(nanos, () -> {
            underWay--;
            action.run();
        });
    }
}
