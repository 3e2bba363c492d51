package io.troupe.collectives.internal.algorithm.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.internal.algorithm.model.Planners;
import io.troupe.collectives.internal.algorithm.model.Scenario;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Schedule;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
    private static final double TOLERATED = 2.0;
    private static final long MAX_STEPS = 500_000;

    @Test
    void anEmptyMessageCostsALatencyAndTwoOverheads() {
        assertThat(nanos(Collective.BARRIER, "dissemination", 2, 0)).isEqualTo(54_000);
        assertThat(nanos(Collective.BARRIER, "dissemination", 4096, 0)).isEqualTo(12 * 54_000);
    }

    @Test
    void aStreamedAllreduceCostsLittleMoreThanItsBytesOnTheWire() {
        long bytes = 32 << 20;
        double onTheWire = 2.0 * bytes * 7 / 8 * 0.32;
        assertThat(nanos(Collective.ALLREDUCE, "streamed", 8, bytes)).isBetween(onTheWire, 1.1 * onTheWire);
    }

    @Test
    void sendersToOneHostShareItsLink() {
        long bytes = 1 << 20;
        assertThat(nanos(Collective.GATHER, "linear", 9, bytes)).isBetween(8 * bytes * 0.32, 9 * bytes * 0.32);
    }

    /** Each digit is a rank's host. These networks are slow enough that no core is the limit. */
    @ParameterizedTest
    @ValueSource(strings = {"01", "012", "0123", "01234", "012345", "0011", "0101", "0012", "001122"})
    void aLargeCallOnAFewHostsIsNearTheWiresLimit(String layout) {
        List<Integer> hosts = layout.chars().boxed().toList();
        for (Collective collective : EnumSet.complementOf(EnumSet.of(
                Collective.BARRIER,
                Collective.SCAN,
                Collective.EXSCAN,
                Collective.NEIGHBOR_ALLGATHER,
                Collective.NEIGHBOR_ALLTOALL))) {
            long bytes = Scenario.hasOneVector(collective) ? 12_000_000 : 3_000_000;
            List<Schedule> schedules = Scenario.of(collective, hosts, bytes).plan(Planners.automatic());
            for (Network network : List.of(Network.EMULATED_ZONE, Network.EMULATED_REGION)) {
                assertThat(Simulator.nanos(schedules, hosts, network) / network.limit(collective, hosts, bytes))
                        .as("%s in %s", collective, network)
                        .isBetween(0.99, 1.35);
            }
        }
    }

    @Test
    void oneLargeBlockOfAnAllgathervLeavesItsHostOnce() {
        long bytes = 16 << 20;
        List<Integer> hosts = Scenario.hosts(6, 1);
        Scenario scenario = new Scenario(
                Collective.ALLGATHERV, hosts, 0, (from, to) -> from == 2 ? bytes : 8, 1, true, new BitSet());
        assertThat(Simulator.nanos(scenario.plan(Planners.automatic()), hosts, Network.ZONE))
                .isLessThan(1.2 * Network.ZONE.limit(Collective.BCAST, hosts, bytes));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 8, 12, 32})
    void theChoiceIsWithinAFactorOfTwoOfTheBestAlgorithm(int ranks) {
        for (Collective collective : Survey.WITH_A_CHOICE) {
            for (Survey.Point point : Survey.points(collective, ranks)) {
                if (point.bytes() <= 4 << 20) {
                    assertChoosesWell(point, ranks < 12 ? point.networks() : List.of(Network.ZONE));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"ALLREDUCE,8", "ALLREDUCE,4194304", "BCAST,8", "BCAST,4194304"})
    void soItIsOnAThousandRanks(Collective collective, long bytes) {
        assertChoosesWell(new Survey.Point(collective, 1024, 1, bytes), List.of(Network.ZONE));
    }

    private static void assertChoosesWell(Survey.Point point, List<Network> networks) {
        assertThat(Contest.of(point.scenario(), networks, MAX_STEPS))
                .isNotEmpty()
                .allSatisfy((network, contest) -> assertThat(contest.regret())
                        .as("%s in %s: %s", point, network, contest)
                        .isLessThanOrEqualTo(TOLERATED));
    }

    private static double nanos(Collective collective, String algorithm, int ranks, long bytes) {
        Scenario scenario = Scenario.of(collective, Scenario.hosts(ranks, 1), bytes);
        return Simulator.nanos(scenario.plan(Planners.forcing(collective, algorithm)), scenario.hosts(), Network.ZONE);
    }
}
