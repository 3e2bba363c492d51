package io.troupe.collectives.internal.elastic;

import io.troupe.collectives.internal.algorithm.pattern.Subtree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Which shards each member works on. Nothing changes the sets once they are dealt. */
record Deal(int shards, List<BitSet> hands) {

    /** For a step that is under way: every member keeps all that it holds, and the rest go to those with the fewest. */
    static Deal completing(int shards, List<BitSet> held) {
        BitSet taken = new BitSet();
        List<BitSet> hands = new ArrayList<>();
        for (BitSet claim : held) {
            BitSet hand = (BitSet) claim.clone();
            hand.andNot(taken);
            taken.or(hand);
            hands.add(hand);
        }
        int[] quotas = quotas(shards, hands);
        int next = taken.nextClearBit(0);
        for (int member = 0; member < hands.size(); member++) {
            for (int room = quotas[member] - hands.get(member).cardinality(); room > 0 && next < shards; room--) {
                hands.get(member).set(next);
                next = taken.nextClearBit(next + 1);
            }
        }
        return new Deal(shards, hands);
    }

    /**
     * For the steps after: members differ by at most one shard, and as few move as can. If that would leave a member with
     * more subtrees than any one range of shards has, all are dealt afresh in ranges.
     */
    static Deal even(int shards, List<BitSet> held) {
        int[] quotas = quotas(shards, held);
        List<BitSet> kept = IntStream.range(0, held.size())
                .mapToObj(member ->
                        held.get(member).stream().limit(quotas[member]).collect(BitSet::new, BitSet::set, BitSet::or))
                .toList();
        Deal deal = completing(shards, kept);
        return deal.parts().stream().allMatch(parts -> parts.size() <= mostParts(shards))
                ? deal
                : completing(shards, Collections.nCopies(held.size(), new BitSet()));
    }

    /** Twice the height of the tree. */
    static int mostParts(int shards) {
        return 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(shards));
    }

    /** The shards that do not divide evenly stay with the members that have the most. */
    private static int[] quotas(int shards, List<BitSet> hands) {
        int[] quotas = new int[hands.size()];
        Arrays.fill(quotas, shards / hands.size());
        IntStream.range(0, hands.size())
                .boxed()
                .sorted(Comparator.comparingInt(member -> -hands.get(member).cardinality()))
                .limit(shards % hands.size())
                .forEach(member -> quotas[member]++);
        return quotas;
    }

    Subtree root() {
        return new Subtree(0, shards);
    }

    /** Each member's whole subtrees. */
    List<List<Subtree>> parts() {
        return hands.stream().map(root()::covering).toList();
    }
}
