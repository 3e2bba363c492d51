package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Pieces;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * A power of two of <em>nodes</em> over any number of ranks. A node is one rank, or among the first ranks two adjacent
 * ones, of which one acts for both: the root if it is one of them, else the first. Nodes pair up at distances 1, 2,
 * 4..., so each partial result covers consecutive ranks and the op need not commute.
 */
final class Butterfly {
    private final ScheduleBuilder steps;
    private final int rank;
    private final int root;
    private final int nodes;
    private final int pairs;
    private final int node;

    Butterfly(ScheduleBuilder steps, Call call) {
        this.steps = steps;
        this.rank = call.rank();
        this.root = call.root();
        this.nodes = Integer.highestOneBit(call.size());
        this.pairs = call.size() - nodes;
        this.node = nodeOf(rank);
    }

    /** log2 of the number of nodes. */
    static int rounds(CostModel call) {
        return Integer.numberOfTrailingZeros(Integer.highestOneBit(call.ranks()));
    }

    /** The bytes that a node sends while halving a vector. */
    static double givenAway(CostModel call, double bytes) {
        return bytes - bytes / Integer.highestOneBit(call.ranks());
    }

    /** The time of {@link #foldIn} or {@link #foldOut}. */
    static double foldCost(CostModel call, double bytes) {
        return Integer.bitCount(call.ranks()) == 1 ? 0 : call.message(bytes) + CostModel.reduce(bytes);
    }

    /** The time of {@link #reduceScatter}. */
    static double halvingCost(CostModel call, double bytes) {
        double moved = givenAway(call, bytes);
        return foldCost(call, bytes)
                + call.trips(rounds(call))
                + call.exchange(rounds(call), moved)
                + CostModel.reduce(moved);
    }

    int nodes() {
        return nodes;
    }

    int node() {
        return node;
    }

    int nodeOf(int member) {
        return member < 2 * pairs ? member / 2 : member - pairs;
    }

    /** A node's first rank; one past the last node gives the number of ranks. */
    int firstRank(int of) {
        return of + Math.min(of, pairs);
    }

    int actor(int of) {
        return of == nodeOf(root) ? root : firstRank(of);
    }

    boolean acts() {
        return actor(node) == rank;
    }

    /** The rank that acts for the node at this distance. */
    int partner(int distance) {
        return actor(node ^ distance);
    }

    boolean partnerIsLeft(int distance) {
        return (node & distance) != 0;
    }

    /** In a node of two ranks, the one that acts takes in the other's contribution. */
    void foldIn(Partial partial) {
        if (node < pairs) {
            int mate = rank ^ 1;
            partial.exchange(acts() ? Partial.NOBODY : mate, acts() ? mate : Partial.NOBODY, mate < rank);
        }
    }

    /** In a node of two ranks, the one that acts hands the other the result. */
    void foldOut(Block result) {
        if (node < pairs) {
            if (acts()) {
                steps.send(result, rank ^ 1);
            } else {
                steps.receive(result, rank ^ 1);
            }
            steps.awaitAll();
        }
    }

    /**
     * Folds in, then reduces by recursive halving: at each distance a node gives away half of the pieces that it still
     * has. An acting rank ends with piece {@code pieceOf(node())} of {@code work} fully reduced.
     */
    void reduceScatter(Block input, Pieces work) {
        Partial partial = new Partial(steps, input, work.whole());
        foldIn(partial);
        if (nodes == 1) {
            partial.settle();
        }
        Pieces current = work.over(partial.value());
        for (int distance = 1; acts() && distance < nodes; distance *= 2) {
            steps.send(kept(current, node ^ distance, distance), partner(distance));
            steps.receiveReduce(
                    partner(distance),
                    partnerIsLeft(distance),
                    kept(current, node, distance),
                    kept(work, node, distance));
            steps.awaitAll();
            current = work;
        }
    }

    /** The pieces that a node has after halving at this distance. */
    Block kept(Pieces pieces, int of, int distance) {
        int count = nodes / (2 * distance);
        int first = pieceOf(of) & -count;
        return pieces.range(first, first + count);
    }

    /** The piece that halving leaves with a node, and equally the node left with a piece: the bits reversed. */
    int pieceOf(int of) {
        return Integer.rotateLeft(Integer.reverse(of), Integer.numberOfTrailingZeros(nodes));
    }
}
