package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ElasticLoopTest {

    private static final ElasticLoop.Options TWELVE = ElasticLoop.Options.of(12);
    private static final long AFTER_100 = 744365555;

    private final LoopMembers loop = new LoopMembers();

    private CompletableFuture<Long> count(int node, int size) {
        long[] state = {0};
        return loop.run(node, size, TWELVE, Data.of(state), member -> LoopMembers.count(member, state, 100));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void anyNumberOfMembersGetsTheSameState(int members) {
        assertThat(LoopMembers.onAll(members, node -> count(node, members))).containsOnly(AFTER_100);
    }

    @Test
    void theReadmeFitsALine() {
        double[] weights = new double[2];
        double[] gradient = new double[2];
        try (ElasticLoop loop = ElasticLoop.join(12, Data.of(weights))) { // 12 shards; the state
            while (loop.step() < 1000) {
                long step = loop.step();
                loop.sum(gradient, (shard, part) -> addGradient(weights, batch(step, shard), part));
                descend(weights, gradient);
            }
        }
        assertThat(weights).containsExactly(new double[] {3, -1}, within(1e-6));
    }

    private static double[] batch(long step, int shard) {
        return new SplittableRandom(12 * step + shard).doubles(4).toArray();
    }

    private static void addGradient(double[] weights, double[] batch, double[] part) {
        for (double x : batch) {
            double error = weights[0] * x + weights[1] - (3 * x - 1);
            part[0] += error * x;
            part[1] += error;
        }
    }

    private static void descend(double[] weights, double[] gradient) {
        Arrays.setAll(weights, at -> weights[at] - gradient[at] / 50);
    }

    @ParameterizedTest
    @CsvSource({"1, 7, 3", "3, 12, 0", "4, 2, 5", "5, 23, 9", "3, 7, 100003"})
    void totalsFollowTheFixedTree(int members, int shards, int length) {
        float[] floats = new float[length];
        double[] doubles = new double[length];
        for (int at = 0; at < length; at++) {
            floats[at] = floatSum(0, shards, at);
            doubles[at] = doubleSum(0, shards, at);
        }
        LoopMembers.onAll(
                members,
                node -> loop.run(node, members, ElasticLoop.Options.of(shards), Data.of(new int[1]), member -> {
                    float[] single = new float[length];
                    double[] twice = new double[length];
                    member.sum(single, (shard, part) -> {
                        for (int at = 0; at < length; at++) {
                            part[at] += (float) value(shard, at);
                        }
                    });
                    member.sum(twice, (shard, part) -> Arrays.setAll(part, at -> part[at] + value(shard, at)));
                    assertThat(single).isEqualTo(floats);
                    assertThat(twice).isEqualTo(doubles);
                    return assertThat(member.step()).isEqualTo(2);
                }));
    }

    private static double value(int shard, int at) {
        return Math.scalb(1.0 / (3 + shard + at), (shard * 7 + at) % 20);
    }

    private static int split(int first, int end) {
        return first
                + IntStream.iterate(1, half -> 2 * half)
                        .filter(half -> 2 * half >= end - first)
                        .findFirst()
                        .orElseThrow();
    }

    private static float floatSum(int first, int end, int at) {
        return end - first == 1
                ? (float) value(first, at)
                : floatSum(first, split(first, end), at) + floatSum(split(first, end), end, at);
    }

    private static double doubleSum(int first, int end, int at) {
        return end - first == 1
                ? value(first, at)
                : doubleSum(first, split(first, end), at) + doubleSum(split(first, end), end, at);
    }

    /** The program reads the step between the sum and its update, and inside its task. */
    @Test
    void aNewcomerGetsTheStateAsItIsBetweenSteps() {
        AtomicBoolean running = new AtomicBoolean();
        Function<long[], Function<ElasticLoop, Long>> program = state -> member -> {
            assertThat(state[0]).isEqualTo(member.step());
            long[] newcomers = new long[1];
            for (long before = member.step(); newcomers[0] == 0; before = member.step()) {
                long step = before;
                member.sum(newcomers, (shard, part) -> {
                    assertThat(member.step()).isEqualTo(step);
                    part[0] = member.members() - 1L;
                });
                running.set(true);
                assertThat(member.step()).isEqualTo(step + 1);
                state[0]++;
            }
            return state[0];
        };
        long[] first = {0};
        long[] second = {-5};
        CompletableFuture<Long> founder = loop.run(0, 1, TWELVE, Data.of(first), program.apply(first));
        await().until(running::get);
        assertThat(loop.run(1, 1, TWELVE, Data.of(second), program.apply(second))
                        .join())
                .isPositive()
                .isEqualTo(founder.join());
    }

    @Test
    void membersKeepTheirShardsWhenOneLeaves() {
        List<List<Set<Integer>>> hands = LoopMembers.onAll(
                4,
                node -> loop.run(node, 4, TWELVE, Data.of(new long[1]), member -> {
                    List<Set<Integer>> own = new ArrayList<>();
                    while (member.step() < (node == 1 ? 1 : 3)) {
                        List<Integer> run = new ArrayList<>();
                        member.sum(new long[1], (shard, part) -> run.add(shard));
                        assertThat(run).doesNotHaveDuplicates();
                        own.add(Set.copyOf(run));
                    }
                    return own;
                }));
        for (int node : new int[] {0, 2, 3}) {
            assertThat(hands.get(node).get(0)).hasSize(3);
            assertThat(hands.get(node).get(1))
                    .hasSize(4)
                    .containsAll(hands.get(node).get(0))
                    .isEqualTo(hands.get(node).get(2));
        }
    }

    @Test
    void aNewcomerOfAnotherShapeIsRefusedAndTheLoopGoesOn() {
        long[] state = {0};
        try (ElasticLoop member = loop.join(0, 1, TWELVE, Data.of(state)).join()) {
            assertThat(LoopMembers.failureOf(loop.join(1, 1, ElasticLoop.Options.of(11), Data.of(new long[1]))))
                    .hasMessageContainingAll("number of shards", "11", "12")
                    .returns(Reason.MISMATCH, TroupeException::reason);
            assertThat(LoopMembers.failureOf(loop.join(2, 0, TWELVE, Data.of(new double[1]))))
                    .hasMessageContainingAll("shape of the state", "1 DOUBLE", "1 LONG");
            assertThat(LoopMembers.count(member, state, 100)).isEqualTo(AFTER_100);
        }
    }

    @Test
    void aLoopThatHasEndedIsNotBegunAgain() {
        count(0, 1).join();
        List<CompletableFuture<Long>> late = List.of(count(0, 1), count(1, 1));
        assertThat(late)
                .allSatisfy(member ->
                        assertThat(LoopMembers.failureOf(member)).hasMessageContainingAll("has ended", "step 100"));
    }

    @Test
    void aTaskThatThrowsFailsAllMembersWithItsCause() {
        IOException cause = new IOException("the disk is on fire");
        List<TroupeException> failures = IntStream.range(0, 3)
                .mapToObj(node -> loop.run(node, 3, TWELVE, Data.of(new long[1]), member -> {
                    member.sum(new long[1], (shard, part) -> {
                        if (shard == 7) {
                            throw cause;
                        }
                    });
                    return member.step();
                }))
                .toList()
                .stream()
                .map(LoopMembers::failureOf)
                .toList();
        assertThat(failures)
                .allSatisfy(failure ->
                        assertThat(failure).hasMessageContainingAll("shard 7 of step 0", "the disk is on fire"));
        assertThat(failures)
                .map(TroupeException::reason)
                .containsExactlyInAnyOrder(Reason.OP_FAILED, Reason.PEER_FAILED, Reason.PEER_FAILED);
        assertThat(failures)
                .filteredOn(failure -> failure.reason() == Reason.OP_FAILED)
                .allMatch(failure -> cause.equals(failure.getCause()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300_000})
    void membersThatDriftApartAreToldWithinSixteenSteps(int length) {
        List<CompletableFuture<Long>> members = IntStream.range(0, 2)
                .mapToObj(node -> {
                    double[] state = new double[length];
                    return loop.run(node, 2, TWELVE, Data.of(state), member -> {
                        while (member.step() < 17) {
                            member.sum(new long[1], (shard, part) -> {});
                            state[length - 1] = node * Double.MIN_VALUE;
                        }
                        return member.step();
                    });
                })
                .toList();
        assertThat(members)
                .allSatisfy(member -> assertThat(LoopMembers.failureOf(member))
                        .hasMessageContaining("drifted apart")
                        .returns(Reason.MISMATCH, TroupeException::reason));
    }

    @Test
    void membersThatSumDifferentArraysAreTold() {
        List<ElasticLoop> members = LoopMembers.onAll(2, node -> loop.join(node, 2, TWELVE, Data.of(new long[1])));
        List<CompletableFuture<Void>> sums = IntStream.range(0, 2)
                .mapToObj(node -> members.get(node)
                        .sumAsync(new double[3 + node], (shard, part) -> {})
                        .toCompletableFuture())
                .toList();
        assertThat(sums)
                .allSatisfy(
                        sum -> assertThat(LoopMembers.failureOf(sum)).hasMessageContainingAll("3 DOUBLE", "4 DOUBLE"));
    }

    @Test
    void closingFromAnotherThreadFailsTheSumAndTheOthersGoOn() {
        List<ElasticLoop> members = LoopMembers.onAll(2, node -> loop.join(node, 2, TWELVE, Data.of(new long[1])));
        CountDownLatch working = new CountDownLatch(1);
        CompletableFuture<Void> waiting = members.get(0)
                .sumAsync(new long[1], (shard, part) -> working.countDown())
                .toCompletableFuture();
        await().until(() -> working.getCount() == 0);
        assertThatThrownBy(() -> members.get(0).sum(new long[1], (shard, part) -> {}))
                .isInstanceOf(IllegalStateException.class);
        members.get(0).close();
        assertThat(LoopMembers.failureOf(waiting).reason()).isEqualTo(Reason.CLOSED);
        try (ElasticLoop other = members.get(1)) {
            assertThat(LoopMembers.count(other, new long[1], 1)).isEqualTo(66);
        }
    }

    @Test
    void anInterruptedTaskEndsOnlyItsOwnMember() {
        List<ElasticLoop> members = LoopMembers.onAll(2, node -> loop.join(node, 2, TWELVE, Data.of(new long[1])));
        CompletionStage<Void> interrupted = members.get(0).sumAsync(new long[1], (shard, part) -> {
            throw new InterruptedException();
        });
        assertThat(LoopMembers.failureOf(interrupted.toCompletableFuture()).reason())
                .isEqualTo(Reason.INTERRUPTED);
        try (ElasticLoop other = members.get(1)) {
            assertThat(LoopMembers.count(other, new long[1], 1)).isEqualTo(66);
        }
    }

    @Test
    void badArgumentsThrowAtTheCall() {
        assertThatThrownBy(() -> ElasticLoop.Options.of(0)).hasMessageContaining("from 1 to 65536 shards");
        assertThatThrownBy(() -> ElasticLoop.join(12)).hasMessageContaining("at least one Data");
        assertThatThrownBy(() -> loop.join(0, 257, TWELVE, Data.of(new long[1])))
                .hasMessageContaining("from 0 to 256");
        assertThatThrownBy(() ->
                        loop.join(0, 1, TWELVE, Data.of(ByteBuffer.allocate(1).asReadOnlyBuffer())))
                .hasMessageContaining("read-only");
    }
}
