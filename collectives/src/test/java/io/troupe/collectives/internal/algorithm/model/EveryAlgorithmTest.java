package io.troupe.collectives.internal.algorithm.model;

import static java.lang.Math.floorMod;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Puts every algorithm through {@link Trial}. One that is added to the catalogue is picked up here. */
@Tag("slow")
class EveryAlgorithmTest {
    private static final int[] UNITS = {1, 4, 12};

    /** Takes the algorithms with a step for every pair of ranks to 1,024 ranks too, which adds half a minute. */
    private static final boolean EXHAUSTIVE = Boolean.getBoolean("exhaustive");

    static Stream<Arguments> algorithms() {
        return Arrays.stream(Collective.values())
                .filter(collective -> !collective.name().startsWith("NEIGHBOR"))
                .flatMap(collective ->
                        Planner.algorithms(collective).stream().map(name -> Arguments.of(collective, name)));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void isRightAtEverySizeUpTo33(Collective collective, String algorithm) {
        Random random = new Random(33);
        for (int size = 1; size <= 33; size++) {
            int[] counts = Scenario.hasOneVector(collective)
                    ? new int[] {0, 1, size - 1, size + 1, 3 * size + 2}
                    : new int[] {0, 1, 2, 5};
            int trials = Math.max(size <= 9 ? 40 : 2 * counts.length, Scenario.rooted(collective) ? size : 0);
            for (int trial = 0; trial < trials; trial++) {
                int count = counts[trial % counts.length];
                Scenario scenario = draw(random, collective, size, trial % size, count);
                // From less than a unit to more than the whole, and mostly not a multiple of the unit.
                long segment = 1 + random.nextLong((random.nextInt(4) == 0 ? count + 2 : 4) * scenario.unit());
                Trial.verify(Planners.forcing(collective, algorithm, segment), scenario);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void isRightAtLargeSizes(Collective collective, String algorithm) {
        Random random = new Random(1024);
        Planner planner = Planners.forcing(collective, algorithm);
        Schedule sample = Scenario.of(collective, Scenario.hosts(1024, 1), 8).plan(planner, 1023);
        boolean quadratic = sample.steps().size() >= 1024;
        for (int size : new int[] {64, 100, quadratic && !EXHAUSTIVE ? 257 : 1024}) {
            int count = Scenario.hasOneVector(collective) ? Math.min(size + 1, 200) : 1;
            Trial.verify(planner, draw(random, collective, size, random.nextInt(size), count));
        }
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void sendsTheSameMessagesInPlaceAndNeverToItself(Collective collective, String algorithm) {
        Planner planner = Planners.forcing(collective, algorithm, 16);
        Scenario scenario = Scenario.of(collective, Scenario.hosts(7, 3), 200);
        for (int rank = 0; rank < scenario.size(); rank++) {
            Map<Integer, List<Long>> sent = messageSizes(scenario.plan(planner, rank));
            assertThat(sent)
                    .isEqualTo(messageSizes(scenario.allInPlace().plan(planner, rank)))
                    .doesNotContainKey(rank);
        }
    }

    @Property(tries = 200, seed = "3")
    void theCostModelsChoiceIsRight(
            @ForAll Collective collective, @ForAll @IntRange(min = 1, max = 24) int size, @ForAll long seed) {
        Assume.that(!collective.name().startsWith("NEIGHBOR"));
        Random random = new Random(seed);
        Scenario small = draw(random, collective, size, random.nextInt(size), random.nextInt(40));
        // Large units reach the choices for large calls with few cells.
        Trial.verify(Planners.automatic(), inUnitsOf(1L << random.nextInt(20), small));
    }

    /** Long lanes go round their scratch space many times. Large units make uneven blocks worth spreading. */
    @Property(tries = 600, seed = "5")
    void aLongStreamIsRight(
            @ForAll Collective collective, @ForAll @IntRange(min = 2, max = 12) int size, @ForAll long seed) {
        Random random = new Random(seed);
        List<String> streaming = Planner.algorithms(collective).stream()
                .filter(Set.of("streamed", "two-tree")::contains)
                .toList();
        Assume.that(!streaming.isEmpty());
        int count = random.nextInt(Scenario.hasOneVector(collective) ? 400 : 40);
        Scenario scenario = inUnitsOf(1 << 16, draw(random, collective, size, random.nextInt(size), count));
        String algorithm = streaming.get(random.nextInt(streaming.size()));
        Trial.verify(Planners.forcing(collective, algorithm, (3 + random.nextInt(20)) * scenario.unit()), scenario);
    }

    private static Scenario inUnitsOf(long unit, Scenario small) {
        return new Scenario(
                small.collective(),
                small.hosts(),
                small.root(),
                small.counts(),
                unit,
                small.commutative(),
                small.inPlace());
    }

    private static Map<Integer, List<Long>> messageSizes(Schedule schedule) {
        Map<Integer, List<Long>> sizes = new HashMap<>();
        schedule.steps().forEach(step -> {
            if (step instanceof Step.Send send) {
                sizes.computeIfAbsent(send.peer(), peer -> new ArrayList<>())
                        .add(send.from().bytes());
            }
        });
        return sizes;
    }

    private static Scenario draw(Random random, Collective collective, int size, int root, int count) {
        BitSet inPlace = new BitSet();
        int thirdsInPlace = random.nextInt(4);
        IntStream.range(0, size).forEach(rank -> inPlace.set(rank, random.nextInt(3) < thirdsInPlace));
        boolean reduces = Scenario.reduces(collective);
        return new Scenario(
                collective,
                drawHosts(random, size),
                Scenario.rooted(collective) ? root : 0,
                drawCounts(random, collective, count, inPlace),
                reduces ? UNITS[random.nextInt(UNITS.length)] : 1,
                random.nextBoolean(),
                inPlace);
    }

    private static List<Integer> drawHosts(Random random, int size) {
        int some = 1 + random.nextInt(5);
        return switch (random.nextInt(3)) {
            case 0 -> Scenario.hosts(size, some);
            case 1 -> IntStream.range(0, size).map(rank -> rank % some).boxed().toList();
            default -> random.ints(size, 100, 100 + some).boxed().toList();
        };
    }

    private static Scenario.Counts drawCounts(Random random, Collective collective, int count, BitSet inPlace) {
        boolean varies = collective.name().endsWith("V") || collective == Collective.REDUCE_SCATTER;
        if (!varies || random.nextInt(4) == 0) {
            return (from, to) -> count;
        }
        int salt = random.nextInt();
        return (from, to) -> {
            // A rank that is in place receives as much as it sends.
            boolean mirrored = from > to && (inPlace.get(from) || inPlace.get(to));
            return floorMod(
                    Cell.of(salt + (mirrored ? to : from), mirrored ? from : to).sum(), 2 * count + 1);
        };
    }
}
