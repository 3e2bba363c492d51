package io.troupe.collectives.internal.algorithm.streamed;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.Method;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.algorithm.pattern.Subtree;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Space;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Allreduce in the order of the tree of {@link Subtree}s, whichever ranks hold which of them. A rank's INPUT is the sums of its
 * subtrees, one after another. Each owner gets its share of all those, adds them up as the tree says, and sends the result to
 * every rank. A small vector takes one trip instead, as every rank owns all of it. A rank with no shards sends an empty
 * message, so that none can finish before all have begun.
 *
 * <p>Two trips, which overlap from chunk to chunk. With m subtrees a rank sends less than (m + 1)n. A slab of scratch space.
 */
public final class TreeSum implements Method {

    /** Past this, each rank's sending to every other costs more than a second trip. */
    private static final int MOST_RANKS_IN_ONE_TRIP = 16;

    private final Subtree root;
    private final List<List<Subtree>> parts;

    /** {@code parts} has each rank's subtrees, which together make up the root. */
    public TreeSum(Subtree root, List<List<Subtree>> parts) {
        this.root = root;
        this.parts = parts;
    }

    @Override
    public void plan(ScheduleBuilder steps, Call call) {
        if (call.size() == 1) {
            steps.copy(call.input(), call.output());
            return;
        }
        long bytes = call.output().bytes();
        int all = parts.stream().mapToInt(List::size).sum();
        int most = parts.stream().mapToInt(List::size).max().orElseThrow();
        long worthOwning = all * bytes / Math.max(1, call.segment() / 4);
        boolean oneTrip = worthOwning == 0 && call.size() <= MOST_RANKS_IN_ONE_TRIP;
        int owners = oneTrip ? call.size() : (int) Math.max(1, Math.min(call.size(), worthOwning));
        Pieces shares = Pieces.even(call.output(), oneTrip ? 1 : owners, call.unit());
        Pipeline pipeline = new Pipeline(
                steps, call, Math.max(all, most * owners), shares.get(0).bytes());
        for (int distance = 1; distance <= owners; distance++) {
            int owner = (call.rank() + distance) % owners;
            Block share = shares.get(oneTrip ? 0 : owner);
            Lane result = pipeline.lane(share);
            List<Lane> own = IntStream.range(0, parts.get(call.rank()).size())
                    .mapToObj(
                            part -> pipeline.lane(new Block(Space.INPUT, part * bytes + share.offset(), share.bytes())))
                    .toList();
            if (owner == call.rank()) {
                addUp(steps, pipeline, call.rank(), own, result);
                IntStream.range(1, oneTrip ? 1 : call.size())
                        .forEach(ahead -> pipeline.send(1, result, call.ahead(ahead)));
            } else {
                (own.isEmpty() ? List.of(pipeline.lane(Block.EMPTY)) : own)
                        .forEach(part -> pipeline.send(0, part, owner));
                if (!oneTrip) {
                    pipeline.receive(1, result, owner);
                }
            }
        }
        pipeline.run();
    }

    /** Collects every subtree's pieces at hop 0, and has their sum in {@code result} at hop 1. */
    private void addUp(ScheduleBuilder steps, Pipeline pipeline, int self, List<Lane> own, Lane result) {
        Map<Subtree, Lane> operands = new HashMap<>();
        for (int rank = 0; rank < parts.size(); rank++) {
            if (rank != self && parts.get(rank).isEmpty()) {
                pipeline.receive(0, pipeline.lane(Block.EMPTY), rank);
            }
            for (int part = 0; part < parts.get(rank).size(); part++) {
                Lane operand = pipeline.scratch(result, 1);
                operands.put(parts.get(rank).get(part), operand);
                if (rank == self) {
                    pipeline.copy(0, own.get(part), operand);
                } else {
                    pipeline.receive(0, operand, rank);
                }
            }
        }
        pipeline.at(1, chunk -> steps.copy(sum(steps, root, operands, chunk), result.piece(chunk)));
    }

    /** Returns where the node's sum is: in place of its leftmost operand. */
    private static Block sum(ScheduleBuilder steps, Subtree node, Map<Subtree, Lane> operands, int chunk) {
        Lane whole = operands.get(node);
        if (whole != null) {
            return whole.piece(chunk);
        }
        Block left = sum(steps, node.left(), operands, chunk);
        steps.reduce(left, sum(steps, node.right(), operands, chunk), left);
        return left;
    }
}
