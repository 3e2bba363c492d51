package io.troupe.collectives.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.internal.algorithm.model.Planners;
import io.troupe.collectives.internal.algorithm.model.Rules;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Space;
import io.troupe.collectives.internal.schedule.Step;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What schedules cost in rounds, copies, scratch space and traffic. */
class ScheduleCostTest {
    private static final long KIB = 1024;
    private static final long MIB = 1024 * KIB;
    private static final Planner AUTOMATIC = Planners.automatic();

    @Test
    void aSmallAllreduceOfTwoRanksIsOneRoundWithNoCopy() {
        Block input = new Block(Space.INPUT, 0, 8 * KIB);
        Schedule schedule =
                Scenario.of(Collective.ALLREDUCE, Scenario.hosts(2, 2), 8 * KIB).plan(AUTOMATIC, 1);
        assertThat(schedule.scratchBytes()).isZero();
        assertThat(schedule.steps())
                .containsExactly(
                        new Step.Send(input, 0),
                        new Step.ReceiveReduce(0, true, input, new Block(Space.OUTPUT, 0, 8 * KIB)),
                        new Step.Await(0));
    }

    @ParameterizedTest
    @EnumSource(names = {"BCAST", "ALLGATHER", "ALLTOALL", "REDUCE_SCATTER"})
    void twoRanksMoveMediumBlocksInOneRoundWithNoScratch(Collective collective) {
        assertThat(Scenario.of(collective, Scenario.hosts(2, 2), 64 * KIB).plan(AUTOMATIC))
                .allSatisfy(schedule -> {
                    assertThat(steps(schedule, Step.Await.class)).hasSize(1);
                    assertThat(schedule.scratchBytes()).isZero();
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 7})
    void aLargeAllreduceNeedsNoScratchAndReducesAtEqualOffsets(int size) {
        Scenario scenario = Scenario.of(Collective.ALLREDUCE, Scenario.hosts(size, size), 32 * MIB);
        for (Schedule schedule :
                List.of(scenario.plan(AUTOMATIC, 1), scenario.allInPlace().plan(AUTOMATIC, 1))) {
            assertThat(schedule.scratchBytes()).isZero();
            assertThat(steps(schedule, Step.Copy.class)).isEmpty();
            assertThat(steps(schedule, Step.ReceiveReduce.class))
                    .isNotEmpty()
                    .allMatch(step -> step.local().offset() == step.into().offset());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDUCE", "ALLREDUCE", "REDUCE_SCATTER", "SCAN", "EXSCAN"})
    void noReductionsScratchGrowsWithTheVector(Collective collective) {
        for (String algorithm : Planner.algorithms(collective)) {
            Planner planner = Planners.forcing(collective, algorithm);
            long scratch = mostScratch(planner, collective, 8 * MIB);
            String used = hardest(collective, 8 * MIB).plan(planner, 0).algorithm();
            assertThat(scratch).as(algorithm).isLessThanOrEqualTo(scratchBound(collective, used));
            assertThat(mostScratch(planner, collective, 80 * MIB)).as(algorithm).isEqualTo(scratch);
        }
    }

    @Property(tries = 300, seed = "15")
    void scratchIsBoundedWhateverTheRanksHostsAndItems(
            @ForAll Collective collective, @ForAll @IntRange(min = 2, max = 130) int size, @ForAll long seed) {
        Assume.that(Scenario.reduces(collective) || collective == Collective.ALLTOALL);
        Random random = new Random(seed);
        List<Integer> hosts = random.nextBoolean()
                ? Scenario.hosts(size, 1 + random.nextInt(4))
                : random.ints(size, 0, 1 + random.nextInt(size)).boxed().toList();
        long unit = 8L << random.nextInt(16);
        long items = ((16 * MIB) >> random.nextInt(3)) / (Scenario.hasOneVector(collective) ? 1 : size) / unit + 1;
        Scenario scenario = new Scenario(
                        collective, hosts, 0, (from, to) -> items, unit, random.nextBoolean(), new BitSet())
                .allInPlace();
        for (String algorithm : List.of("direct", "streamed", "two-tree", "two-level")) {
            if (Planner.algorithms(collective).contains(algorithm)) {
                for (int rank : new int[] {0, random.nextInt(size)}) {
                    Schedule schedule = scenario.plan(Planners.forcing(collective, algorithm), rank);
                    assertThat(schedule.scratchBytes())
                            .as("%s for %s", schedule.algorithm(), scenario)
                            .isLessThanOrEqualTo(scratchBound(collective, schedule.algorithm()));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDUCE", "ALLREDUCE"})
    void theLargerPiecesOfAHugeVectorTakeNoMoreScratch(Collective collective) {
        Schedule schedule =
                Scenario.of(collective, Scenario.hosts(8, 2), 4096 * MIB).plan(AUTOMATIC, 2);
        assertThat(schedule.scratchBytes()).isLessThanOrEqualTo(scratchBound(collective, schedule.algorithm()));
    }

    /** The bounds that docs/algorithms.md states. */
    private static long scratchBound(Collective collective, String algorithm) {
        boolean fourSlabs = collective == Collective.REDUCE_SCATTER && algorithm.equals("streamed");
        return fourSlabs ? 8 * MIB : 4 * MIB;
    }

    @Test
    void largeBlocksAreMovedWithBoundedScratch() {
        assertThat(mostScratch(AUTOMATIC, Collective.ALLTOALL, 64 * MIB)).isLessThanOrEqualTo(2 * MIB);
        assertThat(mostScratch(AUTOMATIC, Collective.GATHER, 64 * MIB)).isZero();
        assertThat(mostScratch(AUTOMATIC, Collective.SCATTER, 64 * MIB)).isZero();
    }

    @Test
    void tinySegmentsOfAHugeVectorStillMakeABoundedSchedule() {
        long bytes = 1L << 40;
        Schedule schedule = Scenario.of(Collective.BCAST, Scenario.hosts(2, 2), bytes)
                .plan(Planners.forcing(Collective.BCAST, "pipeline", 1), 0);
        assertThat(steps(schedule, Step.Send.class)
                        .mapToLong(send -> send.from().bytes())
                        .sum())
                .isEqualTo(bytes);
        assertThat(steps(schedule, Step.Send.class)).hasSize(1 << 16);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "NEIGHBOR.*")
    void noLargeCallHasTooManyMessagesUnderWay(Collective collective) {
        Scenario scenario = Scenario.of(collective, Scenario.hosts(300, 1), KIB);
        for (String algorithm : Planner.algorithms(collective)) {
            for (int rank : new int[] {0, 1, 299}) {
                Schedule schedule = scenario.plan(Planners.forcing(collective, algorithm, 256), rank);
                boolean streams = Set.of("streamed", "two-tree", "two-level").contains(schedule.algorithm());
                int underWay = 0;
                for (Step step : schedule.steps()) {
                    underWay = step instanceof Step.Await await
                            ? await.exceptLatest()
                            : underWay + (Rules.isTransfer(step) ? 1 : 0);
                    assertThat(underWay)
                            .as(algorithm)
                            .isLessThanOrEqualTo(streams ? 512 : ScheduleBuilder.MAX_OUTSTANDING);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"BCAST,1,0", "REDUCE,0,1", "ALLREDUCE,1,1", "REDUCE_SCATTER,3,4", "ALLGATHER,4,3"})
    void theLinkBetweenTwoHostsCarriesTheVectorOnce(Collective collective, int outward, int back) {
        List<Integer> hosts = List.of(0, 1, 1, 0, 1, 0, 0);
        for (long bytes : new long[] {8, 5 * MIB}) {
            // Small blocks are sooner sent straight to their ranks.
            Planner planner = bytes > 8 || Scenario.hasOneVector(collective)
                    ? AUTOMATIC
                    : Planners.forcing(collective, "streamed");
            List<Schedule> schedules = Scenario.of(collective, hosts, bytes).plan(planner);
            long[] leaving = new long[2];
            for (int rank = 0; rank < hosts.size(); rank++) {
                int host = hosts.get(rank);
                leaving[host] += steps(schedules.get(rank), Step.Send.class)
                        .filter(send -> hosts.get(send.peer()) != host)
                        .mapToLong(send -> send.from().bytes())
                        .sum();
            }
            assertThat(leaving).containsExactly(outward * bytes, back * bytes);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BCAST", "REDUCE", "ALLREDUCE", "ALLGATHER", "ALLTOALL", "REDUCE_SCATTER"})
    void aLargeCallBetweenHostsNeverWaitsForAllItsMessagesBeforeTheEnd(Collective collective) {
        for (Schedule schedule :
                Scenario.of(collective, Scenario.hosts(5, 1), 16 * MIB).plan(AUTOMATIC)) {
            assertThat(steps(schedule, Step.Await.class).filter(await -> await.exceptLatest() == 0))
                    .hasSize(1);
            assertThat(steps(schedule, Step.Await.class)).allMatch(await -> await.exceptLatest() <= 512);
        }
    }

    private static Scenario hardest(Collective collective, long bytes) {
        return Scenario.of(collective, Scenario.hosts(6, 2), bytes).allInPlace().nonCommutative();
    }

    private static long mostScratch(Planner planner, Collective collective, long bytes) {
        return hardest(collective, bytes).plan(planner).stream()
                .mapToLong(Schedule::scratchBytes)
                .max()
                .orElseThrow();
    }

    private static <S extends Step> Stream<S> steps(Schedule schedule, Class<S> kind) {
        return schedule.steps().stream().filter(kind::isInstance).map(kind::cast);
    }
}
