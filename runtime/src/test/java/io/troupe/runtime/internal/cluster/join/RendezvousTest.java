package io.troupe.runtime.internal.cluster.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.cluster.join.Simulation.SimulatedNode;
import io.troupe.runtime.internal.cluster.protocol.Candidate.Term;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RendezvousTest {
    @Property(seed = "1", tries = 100)
    void exactlyOneWorldFormsHoweverManyComeAndWhateverIsLost(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 5) int size,
            @ForAll @IntRange(max = 5) int surplus,
            @ForAll @IntRange(max = 2) int lossTenths) {
        Simulation cluster = new Simulation(seed, size + surplus + 1, lossTenths / 10.0);
        Random random = new Random(seed);
        List<SimulatedNode> joiners = cluster.nodes.subList(0, size + surplus);
        joiners.forEach(node -> node.joinAt(random.nextInt(12), size));

        cluster.run();

        List<SimulatedNode> in =
                joiners.stream().filter(node -> node.world != null).toList();
        assertThat(in).hasSize(size);
        assertThat(in).allSatisfy(node -> {
            assertThat(node.world).isEqualTo(in.get(0).world);
            assertThat(node.ranks).isEqualTo(in.stream().map(each -> each.id).toList());
        });
        assertThat(joiners)
                .filteredOn(node -> node.world == null)
                .allSatisfy(node -> assertThat(node.failure).contains("has formed without this node"));
    }

    @Property(seed = "2", tries = 6)
    void losingAnyNodeAtAnyStepNeverHangsOrMakesTwoWorlds(
            @ForAll long seed, @ForAll @IntRange(max = 1) int spares, @ForAll boolean lossy, @ForAll boolean downed) {
        int size = 3;
        int steps = Math.min(stepsUntilFormed(seed, size, spares, lossy), 60);
        for (int victim = 0; victim <= size + spares; victim++) {
            for (int step = 0; step < steps; step++) {
                Simulation cluster = joining(seed, size, spares, lossy);
                cluster.crashAtDelivery(step, cluster.node(victim), downed);
                cluster.run();
                checkSurvivors(cluster.nodes.subList(0, size + spares), size, victim == size + spares);
            }
        }
    }

    private static int stepsUntilFormed(long seed, int size, int spares, boolean lossy) {
        Simulation undisturbed = joining(seed, size, spares, lossy);
        undisturbed.run();
        return undisturbed.deliveries();
    }

    /** The last node is a bystander. */
    private static Simulation joining(long seed, int size, int spares, boolean lossy) {
        Simulation cluster = new Simulation(seed, size + spares + 1, lossy ? 0.15 : 0);
        Random random = new Random(seed);
        cluster.nodes.subList(0, size + spares).forEach(node -> node.joinAt(random.nextInt(10), size));
        return cluster;
    }

    private static void checkSurvivors(List<SimulatedNode> joiners, int size, boolean onlyBystanderLost) {
        List<SimulatedNode> survivors =
                joiners.stream().filter(node -> !node.crashed).toList();
        assertThat(survivors).allMatch(node -> node.decidedAt >= 0, "decided");
        List<SimulatedNode> in =
                survivors.stream().filter(node -> node.world != null).toList();
        assertThat(in.stream().map(node -> node.world).distinct()).hasSizeLessThan(2);
        assertThat(in).allMatch(node -> node.ranks.equals(in.get(0).ranks) && node.ranks.contains(node.id));
        if (onlyBystanderLost) {
            assertThat(in).hasSize(size);
        }
    }

    @Test
    void aJoinTakesOnlyAFewMessageDelays() {
        Simulation cluster = new Simulation(1, 9, 0);
        cluster.nodes.subList(0, 8).forEach(node -> node.joinAt(0, 8));
        cluster.run();
        assertThat(cluster.nodes.subList(0, 8)).allMatch(node -> node.world != null && node.decidedAt <= 25);
    }

    @Test
    void claimedRanksAreKeptAndTheRestGoByAddress() {
        Simulation cluster = new Simulation(1, 4, 0);
        cluster.node(3).joinAt(0, 4, 0);
        cluster.node(2).joinAt(5, 4);
        cluster.node(1).joinAt(9, 4);
        cluster.node(0).joinAt(9, 4, 2);
        cluster.run();
        assertThat(cluster.node(1).ranks)
                .containsExactly(cluster.node(3).id, cluster.node(1).id, cluster.node(0).id, cluster.node(2).id);
    }

    @Test
    void aSecondClaimToARankIsRefusedAndTheFirstStands() {
        Simulation cluster = new Simulation(1, 3, 0);
        cluster.node(1).joinAt(0, 2, 1);
        cluster.node(0).joinAt(50, 2, 1);
        cluster.node(2).joinAt(100, 2, 0);
        cluster.run();
        assertThat(cluster.node(0).failure).isEqualTo("10.0.0.2:2552 has already claimed rank 1");
        assertThat(cluster.node(1).ranks).containsExactly(cluster.node(2).id, cluster.node(1).id);
    }

    @Property(seed = "3", tries = 30)
    void allWhoJoinTogetherHearOfADisagreementAndCanTryAgain(@ForAll long seed) {
        Simulation cluster = new Simulation(seed, 3, 0);
        cluster.node(0).joinAt(0, 3);
        cluster.node(1).joinAt(0, 4);
        cluster.node(2).joinAt(300, 3);
        cluster.at(
                999,
                () -> assertThat(cluster.nodes)
                        .allSatisfy(node ->
                                assertThat(node.failure).contains("disagree on its size", "4 on 10.0.0.2:2552")));
        cluster.nodes.forEach(node -> node.joinAt(1000, 3));
        cluster.run();
        assertThat(cluster.nodes).allMatch(node -> node.world != null);
    }

    @Test
    void aDifferentTermIsNamedWithBothValues() {
        Simulation cluster = new Simulation(1, 2, 0);
        cluster.node(1).terms = List.of(new Term("version", "2"));
        cluster.nodes.forEach(node -> node.joinAt(0, 2));
        cluster.run();
        assertThat(cluster.nodes)
                .allSatisfy(node -> assertThat(node.failure)
                        .contains("disagree on version", "1 on 10.0.0.1:2552", "2 on 10.0.0.2:2552"));
    }

    @Test
    void loopbackAdvertisedToAnotherHostIsRefused() {
        Simulation cluster = new Simulation(1, 2, 0);
        cluster.node(1).advertised = "127.0.0.1";
        cluster.nodes.forEach(node -> node.joinAt(0, 2));
        cluster.run();
        assertThat(cluster.nodes)
                .allSatisfy(node -> assertThat(node.failure)
                        .contains("10.0.0.2:2552 advertises the loopback address", "troupe.advertised-host"));
    }

    @Test
    void aTimeoutSaysWhoCameAndWhoIsMissing() {
        Simulation cluster = new Simulation(1, 4, 0);
        cluster.node(0).joinAt(0, 4, 0);
        cluster.node(2).joinAt(1000, 4, 2);
        cluster.run();
        String count = "after 6 s (troupe.join-timeout), 2 of 4 members came (10.0.0.1:2552, 10.0.0.3:2552); "
                + "2 are missing (ranks 1, 3)";
        assertThat(cluster.node(0).failure).isEqualTo(count);
        assertThat(cluster.node(2).failure).isEqualTo(count + "; 10.0.0.1:2552 then gave up or could not be reached");
    }

    @Test
    void aHeldNameIsTakenAsSoonAsItIsFree() {
        Simulation cluster = new Simulation(1, 3, 0);
        cluster.node(0).joinAt(0, 1);
        cluster.node(1).joinAt(100, 2);
        cluster.node(2).joinAt(100, 2);
        cluster.node(0).closeAt(5050);
        cluster.run();
        assertThat(cluster.node(2).ranks).hasSize(2);
        assertThat(cluster.node(2).decidedAt).isBetween(5050L, 5075L);
    }

    @Test
    void aLaunchedRankDoesNotWaitForAHeldName() {
        Simulation cluster = new Simulation(1, 2, 0);
        cluster.node(1).ifNameInUse = Rendezvous.IfNameInUse.FAIL;
        cluster.node(0).joinAt(0, 1, 0);
        cluster.node(1).joinAt(100, 1, 0);
        cluster.run();
        assertThat(cluster.node(1).failure).startsWith("a world of that name has formed without this node");
    }

    @Test
    void aSilentBystanderDelaysAJoinOnlyBriefly() {
        Simulation cluster = new Simulation(1, 3, 0);
        cluster.node(0).crashed = true;
        cluster.node(1).joinAt(0, 2);
        cluster.node(2).joinAt(0, 2);
        cluster.run();
        assertThat(cluster.node(2).ranks).hasSize(2);
        assertThat(cluster.node(2).decidedAt).isLessThan(Rendezvous.SILENCE_MILLIS + 200);
    }
}
