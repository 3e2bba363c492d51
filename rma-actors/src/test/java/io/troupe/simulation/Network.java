package io.troupe.simulation;

import io.troupe.runtime.internal.link.ArteryLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Carries things between nodes: late, in order for each pair, and not while a partition lies between them. */
final class Network {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** What a firewall keeps from a pair. */
    enum Block {
        NONE,
        DIRECT,
        ALL
    }

    final EventQueue events;
    final int bufferBytes;
    final int chunkBytes;
    final double cutChance;
    final double resetChance;
    final ArteryLimits artery;
    final List<SimulatedPipe> pipes = new ArrayList<>();

    long writes;

    /** Writes that hold no frame, but a position or an acknowledgement. */
    long signals;

    private final long longestDelayNanos;
    private final Map<Long, ArrayDeque<Runnable>> inFlight = new HashMap<>();
    private final Map<Set<Integer>, Block> blocks = new HashMap<>();
    private BitSet cutOff = new BitSet();

    Network(EventQueue events, boolean resets) {
        this.events = events;
        this.bufferBytes = 256 + (int) events.upTo(1 << 16);
        this.chunkBytes = 16 * (4 + (int) events.upTo(200));
        this.cutChance = events.random.nextDouble() / 2;
        this.resetChance = resets && events.chance(0.2) ? events.random.nextDouble() / 50 : 0;
        this.artery = new ArteryLimits(
                512 + (int) events.upTo(1 << 14), 4 + events.random.nextInt(16), 1 << 16, Duration.ofMinutes(1));
        this.longestDelayNanos = 10_000 + events.upTo(5_000_000);
    }

    long delay() {
        return events.upTo(longestDelayNanos);
    }

    /** Separates these nodes from the rest. */
    void partition(BitSet side) {
        cutOff = side;
    }

    void block(SimulatedNode one, SimulatedNode other, Block block) {
        blocks.merge(Set.of(one.index, other.index), block, (before, now) -> before == Block.ALL ? before : now);
    }

    Block blockBetween(SimulatedNode one, SimulatedNode other) {
        return one == other ? Block.NONE : blocks.getOrDefault(Set.of(one.index, other.index), Block.NONE);
    }

    boolean separates(SimulatedNode one, SimulatedNode other) {
        return cutOff.get(one.index) != cutOff.get(other.index);
    }

    void deliver(SimulatedNode from, SimulatedNode to, Runnable arrival) {
        ArrayDeque<Runnable> queue =
                inFlight.computeIfAbsent((long) from.index << 32 | to.index, pair -> new ArrayDeque<>());
        queue.add(arrival);
        events.after(delay(), () -> arrive(from, to, queue));
    }

    private void arrive(SimulatedNode from, SimulatedNode to, ArrayDeque<Runnable> queue) {
        if (!separates(from, to)) {
            queue.remove().run();
            to.wake();
        } else if (!from.isDead() && !to.isDead()) {
            events.after(RETRY_NANOS, () -> arrive(from, to, queue));
        }
    }
}
