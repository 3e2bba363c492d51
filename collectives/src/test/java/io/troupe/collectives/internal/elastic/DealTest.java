package io.troupe.collectives.internal.elastic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DealTest {

    /** Members die and join at random, and each deal follows from the last. */
    @Property(tries = 200, seed = "16")
    void dealsCoverTheShardsAndMoveFew(@ForAll long seed) {
        Random random = new Random(seed);
        int shards = 1 + random.nextInt(random.nextBoolean() ? 20 : 1000);
        List<BitSet> hands = Deal.even(shards, Collections.nCopies(1 + random.nextInt(9), new BitSet()))
                .hands();
        for (int change = 0; change < 20; change++) {
            List<BitSet> held = new ArrayList<>(hands);
            if (held.size() > 1 && random.nextBoolean()) {
                held.remove(random.nextInt(held.size()));
            }
            Deal first = Deal.completing(shards, held);
            assertCovers(first);
            for (int member = 0; member < held.size(); member++) {
                assertThat(first.hands().get(member).stream())
                        .containsAll(held.get(member).stream().boxed().toList());
            }

            List<BitSet> next = new ArrayList<>(first.hands());
            next.addAll(Collections.nCopies(random.nextInt(2), new BitSet()));
            Deal later = Deal.even(shards, next);
            assertCovers(later);
            assertThat(later.hands())
                    .allSatisfy(hand -> assertThat(hand.cardinality())
                            .isBetween(shards / next.size(), (shards - 1) / next.size() + 1));
            assertThat(later.parts())
                    .allSatisfy(parts -> assertThat(parts).hasSizeLessThanOrEqualTo(Deal.mostParts(shards)));
            assertThat(Deal.even(shards, later.hands())).isEqualTo(later);
            hands = later.hands();
        }
    }

    private static void assertCovers(Deal deal) {
        int[] covered = deal.parts().stream()
                .flatMap(List::stream)
                .flatMapToInt(part -> IntStream.range(part.first(), part.end()))
                .sorted()
                .toArray();
        assertThat(covered).isEqualTo(IntStream.range(0, deal.shards()).toArray());
    }

    @Test
    void aNewcomerTakesOneShardFromEachMember() {
        List<BitSet> held = new ArrayList<>(
                Deal.even(12, Collections.nCopies(3, new BitSet())).hands());
        held.add(new BitSet());
        assertThat(Deal.even(12, held).hands()).hasToString("[{0, 1, 2}, {4, 5, 6}, {8, 9, 10}, {3, 7, 11}]");
    }
}
