package io.troupe.collectives;

import static io.troupe.collectives.Communicator.ANY_SOURCE;
import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailedCallTest {
    /** The one failure that each rank sees: in the call, or for one that only sent, in a later collective. */
    private static TroupeException onlyFailure(Communicator world, Runnable call) {
        List<TroupeException> failures = new ArrayList<>();
        attempt(call, failures);
        int[] allHaveSeenIt = {0};
        while (allHaveSeenIt[0] == 0) {
            allHaveSeenIt[0] = failures.size();
            attempt(() -> world.allreduce(allHaveSeenIt, Op.MIN), failures);
        }
        assertThat(failures).hasSize(1);
        assertStillUsable(world);
        return failures.get(0);
    }

    private static void attempt(Runnable call, List<TroupeException> failures) {
        try {
            call.run();
        } catch (TroupeException e) {
            failures.add(e);
        }
    }

    private static void assertMismatch(int ranks, Consumer<Communicator> call, String... shown) {
        SharedCluster.run(ranks, world -> {
            TroupeException failure = onlyFailure(world, () -> call.accept(world));
            assertThat(failure.reason()).isEqualTo(Reason.MISMATCH);
            assertThat(failure).hasMessageContainingAll(shown);
        });
    }

    @Test
    void differentCollectivesShowBothCalls() {
        assertMismatch(
                4,
                world -> Form.BLOCKING.run(
                        world, c -> world.rank() == 3 ? c.barrier() : c.allreduce(new int[2], Op.SUM)),
                "rank 3 called barrier()",
                "allreduce(8 bytes of INT, SUM)");
    }

    @Test
    void differentOpsElementsAndSizesAreMismatchesAndNoDataIsTaken() {
        assertMismatch(2, world -> world.allreduce(new int[1], world.rank() == 0 ? Op.SUM : Op.MAX), "SUM", "MAX");
        assertMismatch(
                3, world -> world.allreduce(new int[world.rank() == 0 ? 0 : 99_999], Op.SUM), "(0 bytes", "399996");
        int[] untouched = {-1};
        assertMismatch(
                2,
                world -> world.bcast(world.rank() == 0 ? Data.of(new float[1]) : Data.of(untouched), 0),
                "FLOAT",
                "INT");
        assertThat(untouched).containsExactly(-1);
    }

    @Test
    void userOpsAreComparedByCommutativity() {
        Op sum = Op.ofInts(Integer::sum);
        assertMismatch(
                2,
                world -> world.allreduce(new int[1], world.rank() == 0 ? sum : sum.commutative()),
                "a commutative user op");
    }

    @Test
    void ranksThatOnlySentLearnOfDifferentRootsLater() {
        assertMismatch(2, world -> world.bcast(new int[1], world.rank()), "root 0", "root 1");
    }

    @Test
    void aBlockOfAnotherSizeIsAMismatch() {
        assertMismatch(
                2,
                world -> world.gatherv(
                        Data.of(new int[1 + world.rank()]), Data.of(new int[2]).blocks(new long[] {1, 1}), 0),
                "sent 8 bytes where 4 were expected");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 200_000})
    void anOpThatThrowsFailsTheCallOnEveryRank(int count) {
        SharedCluster.run(4, world -> {
            Op failing = Op.ofInts((a, b) -> {
                if (world.rank() == 2) {
                    throw new StackOverflowError("too deep");
                }
                return a;
            });
            TroupeException failure = onlyFailure(world, () -> world.allreduce(new int[count], failing));
            assertThat(failure.reason()).isEqualTo(world.rank() == 2 ? Reason.OP_FAILED : Reason.PEER_FAILED);
            assertThat(failure).hasMessageContaining("too deep");
        });
    }

    @Test
    void anOpMayNotCallTroupe() {
        SharedCluster.run(2, world -> {
            Op calling = Op.ofInts((a, b) -> world.barrier().tag());
            assertThat(onlyFailure(world, () -> world.allreduce(new int[1], calling)))
                    .hasMessageContaining("may not call Troupe");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedCallTakesItsTurnAndFailsThePeers(Form form) {
        SharedCluster.run(3, world -> {
            Data receive = Data.of(new int[world.rank() == 1 ? 2 : 3]);
            Runnable call = () -> form.run(world, calls -> calls.allgather(Data.of(new int[1]), receive));
            if (world.rank() == 1) {
                assertThatIllegalArgumentException()
                        .isThrownBy(call::run)
                        .withMessageContaining("a block for each of 3 ranks");
            } else {
                assertFails(Reason.PEER_FAILED, call::run)
                        .hasMessageContainingAll("on rank 1", "a block for each of 3 ranks");
            }
            assertStillUsable(world);
        });
    }

    @Test
    void countsWhoseSumOverflowsAreRefusedOnEveryRank() {
        SharedCluster.run(4, world -> {
            for (long count : new long[] {1 << 30, 1L << 62}) {
                long[] counts = {count, count, count, count};
                assertThatIllegalArgumentException()
                        .isThrownBy(
                                () -> world.reduceScatter(Data.of(new int[0]), Data.of(new int[0]), counts, Op.SUM));
            }
            assertStillUsable(world);
        });
    }

    @Test
    void callsThatNeedARankThatHasClosedFail() {
        SharedCluster.run(3, world -> {
            if (world.rank() == 2) {
                world.send(Data.of(new int[] {1}), 0, 0);
                return;
            }
            assertFails(Reason.RANK_LEFT, world::barrier)
                    .hasMessageContainingAll("rank 2 (akka://", "without taking part in");
            if (world.rank() == 0) {
                assertThat(world.receive(Data.of(new int[1]), 2, 0).bytes()).isEqualTo(4);
            }
            assertFails(Reason.RANK_LEFT, () -> world.receive(Data.of(new int[1]), 2, 0));
            assertFails(Reason.RANK_LEFT, () -> world.sendSynchronously(Data.EMPTY, 2, 0));
            world.sendReceive(Data.EMPTY, 1 - world.rank(), 0, Data.EMPTY, 1 - world.rank(), 0);
        });
    }

    @Test
    void startedCallsFinishAfterClosingAndUnmatchedOnesFail() {
        CountDownLatch closed = new CountDownLatch(1);
        SharedCluster.run(2, world -> {
            if (world.rank() == 1) {
                closed.await();
            }
            int[] values = new int[100_000];
            Arrays.fill(values, 1);
            Request sum = world.async().allreduce(values, Op.SUM);
            Request never = world.async().receive(Data.EMPTY, ANY_SOURCE, 0);
            world.close();
            closed.countDown();
            assertFails(Reason.CLOSED, world::barrier);
            sum.await();
            assertThat(values).containsOnly(2);
            assertFails(Reason.RANK_LEFT, never::await);
        });
    }

    @Test
    void revokingFailsEveryCallOnEveryRankAndNoOtherCommunicator() {
        SharedCluster.run(3, world -> {
            try (Communicator doomed = world.dup()) {
                PersistentRequest prepared = doomed.persistent().barrier();
                world.barrier();
                if (world.rank() == 0) {
                    doomed.revoke();
                }
                assertFails(Reason.REVOKED, () -> doomed.receive(Data.EMPTY, ANY_SOURCE, 0))
                        .hasMessageContaining("by rank 0");
                assertFails(Reason.REVOKED, doomed::barrier);
                assertFails(Reason.REVOKED, () -> prepared.start().await());
                assertStillUsable(world);
            }
        });
    }
}
