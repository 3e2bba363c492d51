package io.troupe.datatypes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.datatypes.TypeMap.Entry;
import io.troupe.datatypes.internal.layout.ByteSwap;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The questions that files and statuses ask of a layout, against the type map's answers. */
class LayoutPropertiesTest {
    private static final int ITEMS = 3;

    static long[] visited(Layout layout, long at, long bytes) {
        LongStream.Builder offsets = LongStream.builder();
        layout.visit(at, bytes, (offset, length, count, stride, element) -> {
            assertThat(element).isNotEqualTo(Element.MIXED);
            LongStream.range(0, count * length).forEach(i -> offsets.add(offset + i / length * stride + i % length));
        });
        return offsets.build().toArray();
    }

    @Property(tries = 500, seed = "4")
    void aVisitResumesAtAnyByte(@ForAll long seed) {
        Random random = new Random(seed);
        RandomType drawn = RandomType.draw(random, RandomType.ANY_LEAF);
        long[] offsets = drawn.map().times(ITEMS).offsets();
        int from = random.nextInt(offsets.length + 1);
        int to = random.nextInt(from, offsets.length + 1);

        assertThat(visited(drawn.type().layout(), from, to - from)).isEqualTo(Arrays.copyOfRange(offsets, from, to));
        if (from < offsets.length) {
            assertThat(drawn.type().layout().offsetOf(from)).isEqualTo(offsets[from]);
        }
    }

    @Property(tries = 1000, seed = "5")
    void aMonotonicLayoutCountsItsBytesBeforeAnOffset(@ForAll long seed) {
        Random random = new Random(seed);
        RandomType drawn = RandomType.draw(random, RandomType.ANY_LEAF);
        Layout layout = drawn.type().layout();
        int count = random.nextInt(ITEMS + 1);
        long[] offsets = drawn.map().times(count).offsets();
        boolean increasing = IntStream.range(1, offsets.length).allMatch(i -> offsets[i] > offsets[i - 1]);

        assertThat(layout.monotonic(count)).isEqualTo(increasing);
        if (increasing) {
            random.longs(20, layout.gap(count) - 3, layout.gap(count) + layout.span(count) + 3)
                    .forEach(offset -> assertThat(layout.packedBefore(offset, count))
                            .isEqualTo(LongStream.of(offsets)
                                    .filter(at -> at < offset)
                                    .count()));
        } else {
            assertThatIllegalArgumentException().isThrownBy(() -> layout.packedBefore(0, count));
        }
    }

    @Property(tries = 300, seed = "6")
    void elementsAreCountedAndSwappedOneByOne(@ForAll long seed) {
        Random random = new Random(seed);
        RandomType drawn = RandomType.draw(random, RandomType.ANY_LEAF);
        Layout layout = drawn.type().layout();
        int size = (int) layout.bytes(ITEMS);
        byte[] packed = Arrays.copyOf(Region.noise(random, size), size);
        byte[] swapped = new byte[size];
        int at = 0;
        long elements = 0;
        for (Entry entry : drawn.map().times(ITEMS).entries) {
            assertThat(drawn.type().elementsIn(at)).hasValue(elements++);
            assertThat(layout.elementFloor(at + entry.size() - 1)).isEqualTo(at);
            for (int i = 0; i < entry.size(); i++) {
                swapped[at + i] = packed[at + (i ^ (entry.width() - 1))];
            }
            at += entry.size();
        }

        int cut = (int) layout.elementFloor(random.nextInt(size + 1));
        ByteSwap.swap(layout, 0, ByteBuffer.wrap(packed, 0, cut));
        ByteSwap.swap(layout, cut, ByteBuffer.wrap(packed, cut, size - cut));
        assertThat(packed).isEqualTo(swapped);
    }

    @Test
    void aSwapMayNotCutAnElement() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ByteSwap.swap(Datatype.INT.layout(), 0, ByteBuffer.allocate(6)))
                .withMessageContaining("cut an element");
    }

    @Test
    void aFileViewTilesWithoutEnd() {
        Layout view =
                Datatype.resized(Datatype.contiguous(2, Datatype.INT), 0, 16).layout();

        assertThat(LongStream.range(0, 4).map(i -> 8 + view.offsetOf(4 * i))).containsExactly(8L, 12L, 24L, 28L);
        assertThat(view.packedBefore((1L << 50) + 5, Long.MAX_VALUE)).isEqualTo((1L << 49) + 5);
    }

    @Test
    void regularLayoutsAreVisitedInBulkHoweverTheyWereBuilt() {
        Datatype cyclic = Datatype.darray(
                0,
                new long[] {1000, 2000},
                new Distribution[] {Distribution.NONE, Distribution.CYCLIC},
                new int[] {1, 2},
                Order.C,
                Datatype.INT);
        Datatype listed = Datatype.indexedBlock(1, new long[] {0, 3, 6, 9}, Datatype.INT);
        Datatype adjacent = Datatype.indexed(new long[] {2, 3}, new long[] {0, 2}, Datatype.INT);

        assertThat(runs(cyclic)).containsExactly("1000000 x 4 every 8");
        assertThat(runs(listed)).containsExactly("4 x 4 every 12");
        assertThat(runs(adjacent)).containsExactly("1 x 20 every 20");
    }

    private static List<String> runs(Datatype type) {
        List<String> runs = new ArrayList<>();
        type.layout()
                .visit(
                        0,
                        type.size(),
                        (offset, length, count, stride, element) ->
                                runs.add(count + " x " + length + " every " + stride));
        return runs;
    }
}
