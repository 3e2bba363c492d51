package io.troupe.datatypes;

import io.troupe.datatypes.TypeMap.Entry;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A random tree of constructors, built twice: as a datatype and as a type map. */
record RandomType(Datatype type, TypeMap map) {
    static final List<RandomType> ANY_LEAF = List.of(
            leaf(Datatype.BYTE),
            leaf(Datatype.SHORT),
            leaf(Datatype.INT),
            leaf(Datatype.FLOAT),
            leaf(Datatype.DOUBLE),
            new RandomType(Datatype.DOUBLE_COMPLEX, TypeMap.of(new Entry(0, 16, 8))),
            new RandomType(Datatype.SHORT_INT, TypeMap.of(new Entry(0, 2, 2), new Entry(4, 4, 4))),
            new RandomType(Datatype.INT_INT, TypeMap.of(new Entry(0, 4, 4), new Entry(4, 4, 4))),
            new RandomType(Datatype.DOUBLE_INT, TypeMap.of(new Entry(0, 8, 8), new Entry(8, 4, 4))));

    private static final int MAX_ENTRIES = 400;

    static RandomType leaf(Datatype type) {
        return new RandomType(type, TypeMap.of(new Entry(0, (int) type.size(), (int) type.size())));
    }

    static RandomType draw(Random random, List<RandomType> leaves) {
        RandomType drawn = leaves.get(random.nextInt(leaves.size()));
        for (int depth = random.nextInt(4); depth > 0 && drawn.map.entries.size() < MAX_ENTRIES; depth--) {
            drawn = drawn.wrap(random, leaves);
        }
        return drawn;
    }

    private RandomType wrap(Random random, List<RandomType> leaves) {
        int count = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 7);
        long length = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
        long stride = random.nextInt(-3, 6);
        long extent = map.extent();
        long unit = random.nextBoolean() ? extent : random.nextInt(1, 9);
        long[] lengths = random.longs(count, 0, 4).toArray();
        long[] same = IntStream.range(0, count).mapToLong(i -> length).toArray();
        long[] evenly = IntStream.range(0, count).mapToLong(i -> i * stride).toArray();
        long[] places = random.longs(count, -6, 20).toArray();
        if (random.nextBoolean()) {
            Arrays.sort(places);
        }
        long[] bytes = Arrays.stream(places).map(place -> place * unit).toArray();
        return switch (random.nextInt(11)) {
            case 0 -> new RandomType(Datatype.contiguous(count, type), map.times(count));
            case 1 -> blocks(Datatype.vector(count, length, stride, type), same, evenly, extent, i -> map);
            case 2 -> blocks(Datatype.hvector(count, length, stride * unit, type), same, evenly, unit, i -> map);
            case 3 -> blocks(Datatype.indexed(lengths, places, type), lengths, places, extent, i -> map);
            case 4 -> blocks(Datatype.hindexed(lengths, bytes, type), lengths, bytes, 1, i -> map);
            case 5 -> blocks(Datatype.indexedBlock(length, places, type), same, places, extent, i -> map);
            case 6 -> blocks(Datatype.hindexedBlock(length, bytes, type), same, bytes, 1, i -> map);
            case 7 ->
                new RandomType(Datatype.resized(type, count - 3, stride * unit), map.resized(count - 3, stride * unit));
            case 8 -> subarray(random);
            case 9 -> darray(random);
            default -> {
                List<RandomType> members = IntStream.range(0, count)
                        .mapToObj(i -> random.nextInt(3) == 0 ? this : leaves.get(random.nextInt(leaves.size())))
                        .toList();
                Datatype[] types = members.stream().map(RandomType::type).toArray(Datatype[]::new);
                yield blocks(Datatype.struct(lengths, bytes, types), lengths, bytes, 1, i -> members.get(i).map);
            }
        };
    }

    private static RandomType blocks(
            Datatype type, long[] lengths, long[] places, long unit, IntFunction<TypeMap> maps) {
        TypeMap map = new TypeMap();
        for (int i = 0; i < lengths.length; i++) {
            map.place(places[i] * unit, lengths[i], maps.apply(i));
        }
        return new RandomType(type, map);
    }

    private RandomType subarray(Random random) {
        long[] sizes = random.longs(random.nextInt(1, 4), 1, 5).toArray();
        long[] starts = Arrays.stream(sizes).map(random::nextLong).toArray();
        long[] subsizes = IntStream.range(0, sizes.length)
                .mapToLong(d -> random.nextLong(sizes[d] - starts[d]) + 1)
                .toArray();
        Order order = random.nextBoolean() ? Order.C : Order.FORTRAN;
        return new RandomType(
                Datatype.subarray(sizes, subsizes, starts, order, type),
                select(sizes, order, (d, index) -> index >= starts[d] && index < starts[d] + subsizes[d]));
    }

    private RandomType darray(Random random) {
        long[] sizes = random.longs(random.nextInt(1, 3), 1, 12).toArray();
        int[] grid = random.ints(sizes.length, 1, 4).toArray();
        int[] coordinates = Arrays.stream(grid).map(random::nextInt).toArray();
        Distribution[] distributions = new Distribution[sizes.length];
        long[] blocks = new long[sizes.length];
        int rank = 0;
        for (int d = 0; d < sizes.length; d++) {
            rank = rank * grid[d] + coordinates[d];
            int extra = random.nextInt(3);
            if (random.nextBoolean()) {
                blocks[d] = 1L + extra;
                distributions[d] = Distribution.cyclic(blocks[d]);
            } else {
                blocks[d] = (sizes[d] + grid[d] - 1) / grid[d] + extra;
                distributions[d] = extra > 0
                        ? Distribution.block(blocks[d])
                        : grid[d] == 1 ? Distribution.NONE : Distribution.BLOCK;
            }
        }
        Order order = random.nextBoolean() ? Order.C : Order.FORTRAN;
        return new RandomType(
                Datatype.darray(rank, sizes, distributions, grid, order, type),
                select(sizes, order, (d, index) -> index / blocks[d] % grid[d] == coordinates[d]));
    }

    private interface Picker {
        boolean picks(int dimension, long index);
    }

    private TypeMap select(long[] sizes, Order order, Picker picker) {
        long cells = Arrays.stream(sizes).reduce(1, (a, b) -> a * b);
        long extent = map.extent();
        TypeMap picked = new TypeMap();
        for (long cell = 0; cell < cells; cell++) {
            boolean mine = true;
            long rest = cell;
            for (int step = 0; step < sizes.length; step++) {
                int d = order == Order.FORTRAN ? step : sizes.length - 1 - step;
                mine &= picker.picks(d, rest % sizes[d]);
                rest /= sizes[d];
            }
            picked.place(cell * extent, mine ? 1 : 0, map);
        }
        return picked.resized(0, cells * extent);
    }
}
