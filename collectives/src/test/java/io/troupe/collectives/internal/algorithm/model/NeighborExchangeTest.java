package io.troupe.collectives.internal.algorithm.model;

import static java.lang.Math.floorMod;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.collectives.internal.schedule.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeighborExchangeTest {
    private record Edge(int from, int fromSlot, int to, int toSlot) {}

    @ParameterizedTest
    @CsvSource({"1,1,true", "1,2,true", "2,2,true", "3,2,true", "4,5,true", "1,1,false", "2,3,false"})
    void onAGridABlockArrivesInTheOppositeSlot(int rows, int columns, boolean periodic) {
        int[][] moves = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
        List<Place> places = new ArrayList<>();
        List<Edge> edges = new ArrayList<>();
        for (int rank = 0; rank < rows * columns; rank++) {
            List<Integer> neighbours = new ArrayList<>();
            for (int slot = 0; slot < moves.length; slot++) {
                int row = rank / columns + moves[slot][0];
                int column = rank % columns + moves[slot][1];
                int wrapped = floorMod(row, rows) * columns + floorMod(column, columns);
                boolean exists = periodic || (0 <= row && row < rows && 0 <= column && column < columns);
                neighbours.add(exists ? wrapped : -1);
                if (exists) {
                    edges.add(new Edge(rank, slot, wrapped, slot ^ 1));
                }
            }
            places.add(new Place(rank, Scenario.hosts(rows * columns, 1), true, neighbours, neighbours, true));
        }
        verify(Collective.NEIGHBOR_ALLTOALL, places, edges);
        verify(Collective.NEIGHBOR_ALLGATHER, places, edges);
    }

    @Property(tries = 100, seed = "5")
    void onAGraphRepeatedEdgesAndLoopsMatchInOrder(@ForAll @IntRange(min = 1, max = 9) int size, @ForAll long seed) {
        Random random = new Random(seed);
        List<Place> places = IntStream.range(0, size)
                .mapToObj(rank ->
                        new Place(rank, Scenario.hosts(size, 1), true, new ArrayList<>(), new ArrayList<>(), false))
                .toList();
        List<Edge> edges = new ArrayList<>();
        for (int left = random.nextInt(10 * size); left > 0; left--) {
            Place from = places.get(random.nextInt(size));
            Place to = places.get(random.nextInt(size));
            edges.add(new Edge(
                    from.rank(),
                    from.destinations().size(),
                    to.rank(),
                    to.sources().size()));
            from.destinations().add(to.rank());
            to.sources().add(from.rank());
        }
        verify(Collective.NEIGHBOR_ALLTOALL, places, edges);
        verify(Collective.NEIGHBOR_ALLGATHER, places, edges);
    }

    /** Blocks are 0 to 3 bytes long, and a slot with no neighbour keeps one byte that nothing may write. */
    private static void verify(Collective collective, List<Place> places, List<Edge> edges) {
        boolean gathers = collective == Collective.NEIGHBOR_ALLGATHER;
        Scenario.Counts lengths = (rank, slot) -> (rank + (gathers ? 0 : slot)) % 4;
        List<Sizes> sent = places.stream()
                .map(place -> Sizes.of(
                        IntStream.range(0, gathers ? 1 : place.destinations().size())
                                .mapToLong(slot -> lengths.between(place.rank(), slot))
                                .toArray()))
                .toList();
        List<Schedule> schedules = new ArrayList<>();
        List<Memory> memories = new ArrayList<>();
        List<Cell[]> expected = new ArrayList<>();
        for (Place place : places) {
            Cell[][] slots = new Cell[place.sources().size()][1];
            edges.stream().filter(edge -> edge.to() == place.rank()).forEach(edge -> {
                int block = gathers ? 0 : edge.fromSlot();
                slots[edge.toSlot()] = cells(edge.from(), sent.get(edge.from()), block, block + 1);
            });
            Sizes own = sent.get(place.rank());
            Sizes received =
                    Sizes.of(Arrays.stream(slots).mapToLong(slot -> slot.length).toArray());
            Shape shape = new Shape(
                    collective, 0, gathers ? own.total() : 0, gathers ? Sizes.NONE : own, received, 1, true, false);
            schedules.add(Planners.automatic().plan(shape, place));
            memories.add(new Memory(1, cells(place.rank(), own, 0, own.count()), new Cell[(int) received.total()], 0));
            expected.add(Arrays.stream(slots).flatMap(Arrays::stream).toArray(Cell[]::new));
        }
        Interpreter.run(schedules, memories);
        assertThat(memories.stream().map(Memory::output)).containsExactlyElementsOf(expected);
    }

    private static Cell[] cells(int rank, Sizes blocks, int first, int end) {
        return LongStream.range(blocks.offset(first), blocks.offset(end))
                .mapToObj(i -> Cell.of(rank, i))
                .toArray(Cell[]::new);
    }
}
