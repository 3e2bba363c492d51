package io.troupe.collectives.internal.elastic;

import io.troupe.collectives.internal.algorithm.pattern.Subtree;
import io.troupe.datatypes.Op;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.op.Reducer;
import io.troupe.datatypes.internal.view.View;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * The sums of a member's whole subtrees in one step. Siblings are added as soon as both are there, so it holds one array for
 * each subtree and one for each level that it is working in. The arrays are used again from step to step.
 */
final class Parts<A> {

    private final Vectors<A> vectors;
    private final int length;
    private final Subtree root;
    private final Reducer addition;
    private final Map<Subtree, A> held = new HashMap<>();
    private final Deque<A> spare = new ArrayDeque<>();

    Parts(Vectors<A> vectors, int length, int shards) {
        this.vectors = vectors;
        this.length = length;
        this.root = new Subtree(0, shards);
        this.addition =
                Internals.of(Op.SUM).bind(vectors.view(vectors.maker().apply(0)).layout());
    }

    boolean hasLength(int wanted) {
        return length == wanted;
    }

    /** Runs the task for those of the shards that it has no sum of yet, and returns the sums from left to right. */
    List<View> of(BitSet shards, ObjIntConsumer<A> task) {
        List.copyOf(held.keySet()).stream()
                .filter(part -> !part.isWithin(shards))
                .forEach(part -> spare.push(held.remove(part)));
        List<View> sums = new ArrayList<>();
        for (Subtree whole : root.covering(shards)) {
            A sum = sumOf(whole, task);
            held.put(whole, sum);
            sums.add(vectors.view(sum));
        }
        return sums;
    }

    private A sumOf(Subtree node, ObjIntConsumer<A> task) {
        A known = held.remove(node);
        if (known != null) {
            return known;
        }
        if (node.isLeaf()) {
            A part = zeroes();
            task.accept(part, node.first());
            return part;
        }
        A left = sumOf(node.left(), task);
        A right = sumOf(node.right(), task);
        View into = vectors.view(left);
        addition.combine(into, 0, vectors.view(right), 0, into, 0, into.bytes());
        spare.push(right);
        return left;
    }

    private A zeroes() {
        A part = spare.poll();
        if (part == null) {
            return vectors.maker().apply(length);
        }
        vectors.zero().accept(part);
        return part;
    }

    /** The step is over. */
    void clear() {
        spare.addAll(held.values());
        held.clear();
    }
}
