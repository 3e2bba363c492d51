package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.datatypes.Data;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Stages;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncObjectsTest {
    private static <T> T await(CompletionStage<T> stage) {
        return Stages.await(stage, "testing");
    }

    /** Rank 1 makes no call until rank 0 has made them all, so none of them may have blocked. */
    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void manyCallsAreUnderWayAtOnceAndOutliveTheirCommunicator(int length) {
        IntFunction<String> word = rank -> String.valueOf(rank).repeat(length);
        List<String> words = IntStream.range(0, 3).mapToObj(word).toList();
        CountDownLatch begun = new CountDownLatch(1);
        SharedCluster.run(3, world -> {
            int rank = world.rank();
            Communicator copy = world.dup();
            if (rank == 1) {
                begun.await();
            }
            AsyncObjectOperations objects = copy.objects().async();
            List<CompletionStage<?>> stages = List.of(
                    objects.bcast(word.apply(rank), 1),
                    objects.gather(word.apply(rank), 2),
                    objects.allgather(word.apply(rank)),
                    objects.scatter(words, 1),
                    objects.alltoall(words),
                    objects.reduce(word.apply(rank), String::concat, 1),
                    objects.allreduce(word.apply(rank), String::concat),
                    objects.receive((rank + 1) % 3, 7),
                    objects.send(word.apply(rank), (rank + 2) % 3, 7));
            copy.close();
            if (rank == 0) {
                begun.countDown();
            }
            assertThat(stages.stream().<Object>map(AsyncObjectsTest::await))
                    .containsExactly(
                            word.apply(1),
                            rank == 2 ? words : List.of(),
                            words,
                            word.apply(rank),
                            Collections.nCopies(3, word.apply(rank)),
                            rank == 1 ? String.join("", words) : null,
                            String.join("", words),
                            word.apply((rank + 1) % 3),
                            null);
        });
    }

    @Test
    void theManualsExamplePairsWithTheBlockingForm() {
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                CompletionStage<List<String>> names = world.objects().async().allgather("rank " + world.rank());
                assertThat(await(names)).containsExactly("rank 0", "rank 1");
            } else {
                assertThat(world.objects().allgather("rank 1")).containsExactly("rank 0", "rank 1");
            }
        });
    }

    @Test
    void theValueIsReadAtTheCallAndMergedOnAThreadThatMayCommunicate() {
        SharedCluster.run(2, world -> {
            Thread caller = Thread.currentThread();
            world.send(Data.EMPTY, world.rank(), 0);
            int[] own = {1};
            CompletionStage<int[]> sum = world.objects().async().allreduce(own, (left, right) -> {
                assertThat(Thread.currentThread()).isNotSameAs(caller);
                world.receive(Data.EMPTY, world.rank(), 0);
                return new int[] {left[0] + right[0]};
            });
            own[0] = 100;
            assertThat(await(sum)).containsExactly(2);
        });
    }

    @Test
    void whatCannotBeSentThrowsAtOnceAndFailsTheOthersStages() {
        SharedCluster.run(2, world -> {
            AsyncObjectOperations objects = world.objects().async();
            if (world.rank() == 0) {
                assertThatIllegalArgumentException().isThrownBy(() -> objects.allgather(Thread.currentThread()));
                assertThatIllegalArgumentException().isThrownBy(() -> objects.send(Thread.currentThread(), 1, 0));
            } else {
                assertFails(Reason.PEER_FAILED, () -> await(objects.allgather("fine")))
                        .hasMessageContaining("Thread");
                assertFails(Reason.PEER_FAILED, () -> await(objects.receive(0, 0)))
                        .hasMessageContaining("Thread");
            }
            assertStillUsable(world);
        });
    }

    @Test
    void aCancelledReceiveLeavesTheMessageToTheNext() {
        SharedCluster.run(1, world -> {
            world.objects().async().receive(0, 0).toCompletableFuture().cancel(false);
            world.objects().send("kept", 0, 0);
            assertThat(await(world.objects().async().<String>receive(world.claim(0, 0))))
                    .isEqualTo("kept");
        });
    }

    @Test
    void oneStageWaitsForAllRequestsEvenAfterOneHasFailed() {
        SharedCluster.run(1, world -> {
            List<Request> requests = IntStream.range(0, 3)
                    .mapToObj(tag -> world.async().receive(Data.of(new int[1]), 0, tag))
                    .toList();
            CompletionStage<List<Status>> all = Requests.allOf(requests);
            world.send(Data.of(new int[3]), 0, 2);
            world.send(Data.of(new int[2]), 0, 0);
            assertFails(Reason.TRUNCATED, requests.get(0)::await);
            assertThat(all.toCompletableFuture()).isNotDone();
            world.send(Data.of(new int[1]), 0, 1);

            assertFails(Reason.TRUNCATED, () -> await(all))
                    .hasMessageContaining("sent 8 bytes")
                    .satisfies(first -> assertThat(first.getSuppressed()).hasSize(1));
            assertThat(await(Requests.allOf(List.of(world.async().barrier(), requests.get(1)))))
                    .containsExactly(Status.EMPTY, new Status(0, 1, 4, false));
            assertThat(await(Requests.allOf(List.of()))).isEmpty();
        });
    }
}
