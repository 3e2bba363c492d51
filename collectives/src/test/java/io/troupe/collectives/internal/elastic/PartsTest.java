package io.troupe.collectives.internal.elastic;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.internal.view.View;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartsTest {

    @Test
    void aRangeOfShardsNeedsOnlyLogarithmicallyManyArrays() {
        Set<long[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
        BitSet shards = new BitSet();
        shards.set(1, 1023);
        Parts<long[]> parts = new Parts<>(Vectors.LONGS, 1, 1024);
        for (int step = 0; step < 3; step++) {
            assertThat(parts.of(shards, (part, shard) -> arrays.add(part))).hasSize(18);
            parts.clear();
        }
        assertThat(arrays).hasSizeLessThanOrEqualTo(20);
    }

    @Test
    void onlyNewShardsAreRunWhenMoreAreDealt() {
        List<Integer> run = new ArrayList<>();
        Parts<long[]> parts = new Parts<>(Vectors.LONGS, 1, 12);
        BitSet shards = new BitSet();
        List<View> sums = List.of();
        for (int end : new int[] {3, 9, 12}) {
            shards.set(0, end);
            sums = parts.of(shards, (part, shard) -> {
                run.add(shard);
                part[0] += shard;
            });
        }
        assertThat(run).isEqualTo(IntStream.range(0, 12).boxed().toList());
        assertThat(sums).singleElement().extracting(View::array).isEqualTo(new long[] {66});
    }
}
