package io.troupe.collectives;

import static io.troupe.collectives.Communicator.ANY_SOURCE;
import static io.troupe.collectives.Communicator.ANY_TAG;
import static io.troupe.collectives.Communicator.NO_RANK;
import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static io.troupe.datatypes.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PointToPointTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16_384, 16_385, 1_000_003})
    void aMessageArrivesWholeFromAPeerOrFromItself(int count) {
        SharedCluster.run(
                2,
                world -> Form.each(form -> {
                    for (int peer : new int[] {1 - world.rank(), world.rank()}) {
                        int[] sent = IntStream.range(world.rank(), world.rank() + count)
                                .toArray();
                        int[] received = new int[count];
                        form.run(world, calls -> calls.sendReceive(Data.of(sent), peer, 3, Data.of(received), peer, 3));
                        assertThat(received)
                                .isEqualTo(IntStream.range(peer, peer + count).toArray());
                    }
                }));
    }

    @Test
    void smallMessagesDoNotOvertakeLargeOnes() {
        int[] counts = {100_000, 1, 50_000, 0, 2};
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                Requests.awaitAll(IntStream.range(0, counts.length)
                        .mapToObj(tag -> world.async().send(Data.of(new int[counts[tag]]), 1, tag))
                        .toList());
            } else {
                for (int tag = 0; tag < counts.length; tag++) {
                    Status status = world.receive(Data.of(new int[100_000]), ANY_SOURCE, ANY_TAG);
                    assertThat(status).isEqualTo(new Status(0, tag, 4L * counts[tag], false));
                    assertThat(status.count(INT)).hasValue(counts[tag]);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 100_000})
    void aMessageTooLongNamesBothSizesAndWritesNothing(int count) {
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                world.send(Data.of(new int[count]), 1, 0);
            } else {
                int[] memory = {-1, -1, -1, -1};
                assertFails(Reason.TRUNCATED, () -> world.receive(Data.of(memory, 0, 2), 0, 0))
                        .hasMessageContaining("rank 0 sent " + 4 * count + " bytes, but there is room for 8");
                assertThat(memory).containsOnly(-1);
            }
            assertStillUsable(world);
        });
    }

    @Test
    void aSynchronousSendWaitsForItsReceiveAndATimeoutLeavesItActive() {
        SharedCluster.run(2, world -> {
            int[] value = {world.rank() == 0 ? 5 : 0};
            if (world.rank() == 0) {
                Request send = world.async().sendSynchronously(Data.of(value), 1, 0);
                world.barrier();
                assertFails(Reason.TIMEOUT, () -> send.await(Duration.ofMillis(5)))
                        .hasMessageContaining("still active");
                world.barrier();
                send.await();
            } else {
                world.probe(0, 0);
                world.barrier();
                world.barrier();
                world.receive(Data.of(value), 0, 0);
            }
            assertThat(value).containsExactly(5);
        });
    }

    @Test
    void aSlowReceiverHoldsNoMoreThanTheCredit() {
        SharedCluster.run(2, world -> {
            byte[] data = new byte[32 << 10];
            if (world.rank() == 0) {
                List<Request> sends = IntStream.range(0, 200)
                        .mapToObj(i -> world.async().send(Data.of(data), 1, 0))
                        .toList();
                world.barrier();
                assertThat(Requests.testSome(sends).length * data.length).isBetween(1 << 19, 1 << 20);
                world.barrier();
                Requests.awaitAll(sends);
            } else {
                world.barrier();
                world.barrier();
                IntStream.range(0, 200).forEach(i -> world.receive(Data.of(data), 0, 0));
            }
        });
    }

    @Test
    void aRankThatOnlySendsGetsItsCreditBack() {
        Semaphore sent = new Semaphore(0);
        Semaphore received = new Semaphore(0);
        SharedCluster.run(2, world -> {
            Data data = Data.of(new byte[8 << 10]);
            for (int i = 0; i < 1000; i++) {
                if (world.rank() == 0) {
                    world.send(data, 1, i);
                    sent.release();
                    received.acquire();
                } else {
                    sent.acquire();
                    assertThat(world.receive(data, 0, ANY_TAG).tag()).isEqualTo(i);
                    received.release();
                }
            }
        });
    }

    @Test
    void aClaimedMessageIsHiddenFromOtherReceives() {
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                world.send(Data.of(new int[] {1, 2}), 1, 7);
                world.send(Data.of(new int[] {3}), 1, 7);
                return;
            }
            assertThat(world.tryProbe(0, 8)).isEmpty();
            assertThat(world.probe(ANY_SOURCE, ANY_TAG)).isEqualTo(new Status(0, 7, 8, false));
            Message first = world.tryClaim(0, 7).orElseThrow();
            int[] values = new int[2];
            assertThat(world.receive(Data.of(values), 0, 7).bytes()).isEqualTo(4);
            assertThat(values).containsExactly(3, 0);
            assertThat(first.receive(Data.of(values))).isEqualTo(first.status());
            assertThat(values).containsExactly(1, 2);
            assertThatIllegalStateException().isThrownBy(() -> first.receive(Data.of(values)));
        });
    }

    @Test
    void aCancelledReceiveTakesNoMessage() {
        SharedCluster.run(1, world -> {
            int[] value = {0};
            Request cancelled = world.async().receive(Data.of(value), ANY_SOURCE, 0);
            cancelled.cancel();
            assertThat(cancelled.await().cancelled()).isTrue();

            Request matched = world.async().receive(Data.of(value), 0, 0);
            world.sendSynchronously(Data.of(new int[] {9}), 0, 0);
            matched.cancel();
            assertThat(matched.await().cancelled()).isFalse();
            assertThat(value).containsExactly(9);
        });
    }

    @Test
    void noRankIsAnEndThatMovesNothing() {
        SharedCluster.run(1, world -> {
            int[] value = {4};
            assertThat(world.sendReceive(Data.of(value), NO_RANK, 0, Data.of(value), NO_RANK, 0))
                    .isEqualTo(new Status(NO_RANK, ANY_TAG, 0, false));
            assertThat(world.claim(NO_RANK, 0).receive(Data.of(value)).source()).isEqualTo(NO_RANK);
            assertThat(value).containsExactly(4);
        });
    }

    @Test
    void anyAndSomeFindTheRequestsThatHaveEnded() {
        SharedCluster.run(1, world -> {
            CompletableFuture<Status> own = new CompletableFuture<>();
            List<Request> requests = List.of(
                    world.async().receive(Data.EMPTY, 0, 0),
                    world.async().receive(Data.EMPTY, 0, 1),
                    Requests.from(world, own));
            assertThat(Requests.testAny(requests)).isEmpty();
            world.send(Data.EMPTY, 0, 1);
            assertThat(Requests.awaitAny(requests)).isEqualTo(1);
            own.complete(Status.EMPTY);
            assertThat(Requests.awaitSome(requests)).containsExactly(1, 2);
            assertThat(Requests.testAll(requests)).isFalse();
            world.send(Data.EMPTY, 0, 0);
            assertThat(Requests.awaitAll(requests)).extracting(Status::tag).containsExactly(0, 1, ANY_TAG);
        });
    }

    @Test
    void awaitingAllGoesOnPastWorkThatWasInterruptedElsewhere() {
        SharedCluster.run(1, world -> {
            List<Request> requests = Stream.of(Reason.INTERRUPTED, Reason.IO)
                    .map(reason -> CompletableFuture.<Status>failedStage(new TroupeException(reason, "own work")))
                    .map(stage -> Requests.from(world, stage))
                    .toList();
            assertFails(Reason.INTERRUPTED, () -> Requests.awaitAll(requests))
                    .satisfies(first -> assertThat(first.getSuppressed()).hasSize(1));
        });
    }

    @Test
    void onlyAnEmptyMessageHasACountOfAnEmptyType() {
        Datatype empty = Datatype.contiguous(0, INT);
        assertThat(Status.EMPTY.count(empty)).hasValue(0);
        assertThat(new Status(0, 0, 4, false).count(empty)).isEmpty();
    }

    @Test
    void badArgumentsThrowAtTheCall() {
        SharedCluster.run(1, world -> {
            Data readOnly = Data.of(ByteBuffer.allocate(4).asReadOnlyBuffer());
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.send(readOnly, 1, 0))
                    .withMessageContaining("destination 1");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.send(readOnly, 0, -1))
                    .withMessageContaining("tag -1");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.receive(readOnly, 0, 0))
                    .withMessageContaining("read-only");
        });
    }

    @Test
    void anInterruptedReceiveIsWithdrawnAndTheFlagKept() {
        SharedCluster.run(1, world -> {
            int[] first = {0};
            Thread.currentThread().interrupt();
            assertFails(Reason.INTERRUPTED, () -> world.receive(Data.of(first), 0, 0));
            Request pending = world.async().receive(Data.of(new int[1]), 0, 0);
            assertFails(Reason.INTERRUPTED, pending::await);
            assertThat(Thread.interrupted()).isTrue();

            world.send(Data.of(new int[] {1}), 0, 0);
            assertThat(pending.await().bytes()).isEqualTo(4);
            assertThat(first).containsExactly(0);
        });
    }
}
