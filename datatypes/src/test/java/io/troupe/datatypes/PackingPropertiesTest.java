package io.troupe.datatypes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackingPropertiesTest {
    /** Items placed in a region that just holds them, and the address of each packed byte. */
    private static final class Side {
        final byte[] before;
        final Region region;
        final Data data;
        final long[] addresses;

        Side(Random random, Datatype memory, RandomType items, int count, boolean source) {
            TypeMap all = items.map().times(count);
            long lead = random.nextBoolean() ? 8 * random.nextInt(2) : random.nextInt(8);
            long origin = lead - all.trueLb();
            before = Region.noise(random, lead + all.trueExtent());
            region = Region.draw(random, memory, before, source);
            data = region.at(origin, count, items.type());
            addresses =
                    LongStream.of(all.offsets()).map(offset -> origin + offset).toArray();
        }
    }

    @Property(tries = 1500, seed = "1")
    void boundsFollowTheTypeMap(@ForAll long seed) {
        Random random = new Random(seed);
        RandomType drawn = RandomType.draw(random, RandomType.ANY_LEAF);
        Datatype type = drawn.type();
        TypeMap map = drawn.map();
        int count = random.nextInt(4);

        assertThat(List.of(type.size(), type.lb(), type.extent(), type.trueLb(), type.trueExtent()))
                .as("%s", type)
                .containsExactly((long) map.offsets().length, map.lb(), map.extent(), map.trueLb(), map.trueExtent());
        assertThat(type.gap(count)).isEqualTo(map.times(count).trueLb());
        assertThat(type.span(count)).isEqualTo(map.times(count).trueExtent());
    }

    @Property(tries = 3000, seed = "2")
    void packingAndUnpackingInRandomPiecesFollowTheTypeMap(@ForAll long seed) {
        Random random = new Random(seed);
        Datatype memory = anyMemory(random);
        RandomType items =
                RandomType.draw(random, random.nextBoolean() ? RandomType.ANY_LEAF : List.of(RandomType.leaf(memory)));
        int count = random.nextInt(items.type().size() < 40 && random.nextInt(10) == 0 ? 1500 : 6);
        boolean packing = random.nextBoolean();
        Side spread = new Side(random, memory, items, count, packing);
        Datatype other = random.nextBoolean() ? memory : anyMemory(random);
        Side packed = new Side(random, other, RandomType.leaf(Datatype.PACKED), spread.addresses.length, !packing);

        checkCopy(random, packing ? spread : packed, packing ? packed : spread);
    }

    @Property(tries = 700, seed = "3")
    void eachSideIsWalkedWithItsOwnType(@ForAll long seed) {
        Random random = new Random(seed);
        List<RandomType> leaf = List.of(RandomType.leaf(anyMemory(random)));
        RandomType first = RandomType.draw(random, leaf);
        RandomType second = RandomType.draw(random, leaf);
        int count = Math.max(first.type().size(), second.type().size()) < 100 ? random.nextInt(400) : 3;

        checkCopy(
                random,
                new Side(random, anyMemory(random), first, count, true),
                new Side(random, anyMemory(random), second, count, false));
    }

    @Property(tries = 600, seed = "12")
    void longVectorsOfShortBlocksFollowTheTypeMap(@ForAll long seed) {
        Random random = new Random(seed);
        Datatype memory = anyMemory(random);
        RandomType element = RandomType.leaf(memory);
        long stride = memory.size() * random.nextInt(2, 4);
        RandomType spaced = new RandomType(
                Datatype.resized(memory, 0, stride), element.map().resized(0, stride));
        int count = random.nextInt(2500);
        boolean packing = random.nextBoolean();

        checkCopy(
                random,
                new Side(random, memory, packing ? spaced : element, count, true),
                new Side(random, memory, packing ? element : spaced, count, false));
    }

    private static Datatype anyMemory(Random random) {
        return Region.NUMBERS.get(random.nextInt(3) == 0 ? 0 : random.nextInt(Region.NUMBERS.size()));
    }

    private static void checkCopy(Random random, Side from, Side to) {
        int bytes = Math.min(from.addresses.length, to.addresses.length);
        List<int[]> pieces = new ArrayList<>();
        int longest = 1 << random.nextInt(17);
        for (int at = 0; at < bytes; at += pieces.get(pieces.size() - 1)[1]) {
            pieces.add(new int[] {at, Math.min(bytes - at, random.nextInt(longest + 1))});
        }
        Collections.shuffle(pieces, random);
        byte[] expected = to.before.clone();
        for (int[] piece : pieces) {
            Data.copy(from.data, piece[0], to.data, piece[0], piece[1]);
            for (int at = piece[0]; at < piece[0] + piece[1]; at++) {
                expected[(int) to.addresses[at]] = from.before[(int) from.addresses[at]];
            }
        }
        assertThat(to.region.contents().get())
                .as("%s to %s", from.data, to.data)
                .isEqualTo(expected);
        assertThat(from.region.contents().get()).isEqualTo(from.before);
    }
}
