package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Moves data through a series of hops without letting a port idle. The data is in lanes, and a <em>chunk</em> is one
 * piece of each lane. A chunk's hops are {@code depth} ticks apart, and a tick waits only for the transfers of {@code
 * depth} ticks before, which are at most a slab for each hop. Two ranks give a message the same hop, so they post it in
 * the same tick and cannot deadlock. If they have several at one hop, they must add them in the same order.
 */
public final class Pipeline {
    /** The most lanes, and the most pieces that are under way at one hop. */
    static final int MAX_WIDTH = 64;

    private static final int LEAST_DEPTH = 2;

    /**
     * A short lane is cut into this many pieces, if that leaves them half their usual size, so that its hops overlap.
     */
    private static final int WANTED_CHUNKS = 4;

    private record Stage(int hop, IntConsumer addSteps) {}

    private final ScheduleBuilder steps;
    private final long piece;
    private final int chunks;
    private final int depth;
    private final List<Stage> stages = new ArrayList<>();

    /** {@code width} is the most pieces of a chunk that any rank sends or receives at one hop. */
    Pipeline(ScheduleBuilder steps, Call call, int width, long longestLane) {
        long usual = call.piece(longestLane * width);
        this.steps = steps;
        this.piece = call.wholeItems(pieceOf(usual, call.slab(), width, longestLane));
        this.chunks = (int) Math.max(1, (longestLane + piece - 1) / piece);
        this.depth = (int) Math.min(chunks, Math.max(LEAST_DEPTH, Math.min(MAX_WIDTH, call.slab() / piece) / width));
    }

    private static long pieceOf(long usual, long slab, int width, long longestLane) {
        long wanted = Math.max(usual / 2, Math.min(usual, longestLane / WANTED_CHUNKS));
        return Math.max(1, Math.min(wanted, slab / LEAST_DEPTH / width));
    }

    /** Whether a slab holds the ticks that are under way, even if a piece is a single item. */
    public static boolean fits(CostModel call, int width) {
        return width <= MAX_WIDTH && call.unit() * width * LEAST_DEPTH <= call.slab();
    }

    /** How many chunks a pipeline would have. */
    static double chunks(CostModel call, int width, double longestLane) {
        return Math.max(
                1,
                Math.ceil(longestLane / (double) pieceOf((long) call.piece(), call.slab(), width, (long) longestLane)));
    }

    /**
     * The time of hops between leaders that overlap from chunk to chunk. Either the busiest port sets it, or the last
     * chunk, which waits behind the others at its first hop. At each hop a leader sends or receives so many messages
     * and bytes.
     */
    static double cost(CostModel call, int hops, int busyHops, double chunks, double messages, double bytes) {
        CostModel leaders = call.amongLeaders(call.bytes());
        double hop = leaders.exchange(chunks * messages, bytes);
        return Math.max(leaders.trips(1) + busyHops * hop, leaders.trips(hops) + hop + (hops - 1) * hop / chunks);
    }

    Lane lane(Block whole) {
        return lane(whole, whole);
    }

    /** What lies within {@code part} of each of a lane's pieces. */
    Lane lane(Block whole, Block part) {
        return chunk -> whole.clip(chunk * piece, piece).overlap(part);
    }

    /** Scratch space for pieces as long as another lane's, which holds each for so many hops. */
    Lane scratch(Lane like, int hops) {
        long longest = like.piece(0).bytes();
        int slots = Math.min(chunks, hops * depth);
        Block all = steps.scratch(slots * longest);
        return chunk -> all.slice(chunk % slots * longest, like.piece(chunk).bytes());
    }

    /** Sets what this rank does for each chunk at one hop, by when the chunk's earlier hops are done. */
    void at(int hop, IntConsumer addSteps) {
        stages.add(new Stage(hop, addSteps));
    }

    void send(int hop, Lane from, int peer) {
        transfer(hop, from, chunk -> steps.send(from.piece(chunk), peer));
    }

    void receive(int hop, Lane into, int peer) {
        transfer(hop, into, chunk -> steps.receive(into.piece(chunk), peer));
    }

    /** The peer's pieces go on the right. */
    void receiveReduce(int hop, Lane local, Lane into, int peer) {
        transfer(hop, into, chunk -> steps.receiveReduce(peer, false, local.piece(chunk), into.piece(chunk)));
    }

    void copy(int hop, Lane from, Lane into) {
        at(hop, chunk -> steps.copy(from.piece(chunk), into.piece(chunk)));
    }

    /**
     * Reduces lanes from left to right. The one at {@code own} is only read, and the others are scratch space. {@code
     * into} is either that one or apart from all.
     */
    void fold(int hop, List<Lane> operands, int own, Lane into) {
        if (operands.size() == 1) {
            copy(hop, operands.get(0), into);
            return;
        }
        Lane spare = operands.get(own == 0 ? 1 : 0);
        at(hop, chunk -> {
            Block partial = operands.get(0).piece(chunk);
            for (int next = 1; next < operands.size(); next++) {
                Block result = (next == operands.size() - 1 ? into : spare).piece(chunk);
                steps.reduce(partial, operands.get(next).piece(chunk), result);
                partial = result;
            }
        });
    }

    /** Only a lane's first piece travels even if it is empty, so that an empty call still sends its messages. */
    private void transfer(int hop, Lane lane, IntConsumer addStep) {
        at(hop, chunk -> {
            if (chunk == 0 || lane.piece(chunk).bytes() > 0) {
                addStep.accept(chunk);
            }
        });
    }

    /** Adds the steps of all chunks, and awaits them. */
    void run() {
        // Later hops go first, as they free the scratch space that earlier ones take.
        stages.sort(Comparator.comparingInt(stage -> -stage.hop));
        int firstTick = stages.stream().mapToInt(Stage::hop).min().orElse(0) * depth;
        int endTick = stages.stream().mapToInt(Stage::hop).max().orElse(0) * depth + chunks;
        Deque<Integer> issuedByTick = new ArrayDeque<>();
        for (int tick = firstTick; tick < endTick; tick++) {
            if (issuedByTick.size() == depth) {
                steps.awaitFirst(issuedByTick.remove());
            }
            for (Stage stage : stages) {
                int chunk = tick - stage.hop * depth;
                if (chunk >= 0 && chunk < chunks) {
                    stage.addSteps.accept(chunk);
                }
            }
            issuedByTick.add(steps.transfers());
        }
        steps.awaitAll();
    }
}
