package io.troupe.collectives.internal.algorithm.pattern;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * One rank's place in a binomial tree whose every subtree is a run of consecutive ranks, at any root. Aligned runs of
 * 1, 2, 4... ranks merge in pairs, and a run is headed by the root if it holds it, else by its first rank. Unlike the
 * usual rotated tree it keeps rank order, so a reduction may be non-commutative and a gather needs no final shuffle.
 * The depth is at most ceil(log2 p).
 *
 * @param parent negative at the root
 * @param own the subtree that this rank heads
 * @param children nearest first, the order in which their runs adjoin what this rank has so far
 */
public record BinomialTree(int parent, Subtree own, List<Subtree> children) {
    /** The ranks from {@code first} up to, but without, {@code end}. */
    public record Subtree(int head, int first, int end) {
        public int ranks() {
            return end - first;
        }
    }

    public static BinomialTree of(Call call) {
        return of(call.rank(), call.size(), call.root());
    }

    public static BinomialTree of(int rank, int size, int root) {
        List<Subtree> children = new ArrayList<>();
        for (int width = 1; width < size; width *= 2) {
            int head = runAround(rank, 2 * width, size, root).head();
            if (head != rank) {
                return new BinomialTree(head, runAround(rank, width, size, root), children);
            }
            Subtree sibling = runAround(rank ^ width, width, size, root);
            if (sibling.first() < size) {
                children.add(sibling);
            }
        }
        return new BinomialTree(-1, new Subtree(rank, 0, size), children);
    }

    /** The order in which to pass data down, so that the deepest subtree starts soonest. */
    public List<Subtree> farthestFirst() {
        List<Subtree> reversed = new ArrayList<>(children);
        Collections.reverse(reversed);
        return reversed;
    }

    /** This rank without its descendants. */
    public Subtree self() {
        return new Subtree(own.head(), own.head(), own.head() + 1);
    }

    /**
     * Where this rank keeps the equal blocks of each part of its subtree: the root in {@code all}, a leaf in {@code
     * ownBlock}, and any other in scratch space.
     */
    public Function<Subtree, Block> layOut(ScheduleBuilder steps, Block ownBlock, Block all) {
        long each = ownBlock.bytes();
        Block held = parent < 0 ? all : children.isEmpty() ? ownBlock : steps.scratch(each * own.ranks());
        return part -> held.slice(each * (part.first() - own.first()), each * part.ranks());
    }

    private static Subtree runAround(int rank, int width, int size, int root) {
        int first = rank & -width;
        int end = Math.min(first + width, size);
        return new Subtree(first <= root && root < end ? root : first, first, end);
    }
}
