package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static io.troupe.datatypes.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PersistentTest {
    @Test
    void aRequestOutlivesItsCommunicatorAndEveryOtherReference() {
        CountDownLatch firstIsWaiting = new CountDownLatch(1);
        SharedCluster.run(2, world -> {
            int[] out = new int[2];
            Communicator own = world.dup();
            PersistentRequest request = own.persistent()
                    .allreduce(
                            Data.of(new int[] {1, 0, 2}, 0, 1, Datatype.vector(2, 1, 2, INT)),
                            Data.of(out),
                            Op.ofInts(Integer::sum));
            if (world.rank() == 1) {
                firstIsWaiting.await();
            }
            request.start();
            own.close();
            System.gc();
            firstIsWaiting.countDown();
            request.await();
            assertThat(out).containsExactly(2, 4);
        });
    }

    @Test
    void aCollectiveStartsAfterItsCommunicatorHasClosedButAMessageDoesNot() {
        SharedCluster.run(2, world -> {
            int[] value = {1};
            Communicator own = world.dup();
            PersistentRequest sum = own.persistent().allreduce(value, Op.SUM);
            PersistentRequest send = own.persistent().send(Data.EMPTY, 0, 0);
            own.close();
            sum.start().await();
            assertThat(value).containsExactly(2);
            assertFails(Reason.CLOSED, send::start);
            assertFails(Reason.CLOSED, own.async()::barrier);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void emptyAndLoneReductionsAreRealRequests(int ranks) {
        SharedCluster.run(ranks, world -> {
            int[] in = {7};
            int[] out = {-1};
            PersistentRequest empty = world.persistent().allreduce(new int[0], Op.SUM);
            PersistentRequest sum = world.persistent().allreduce(Data.of(in), Data.of(out), Op.SUM);
            world.barrier();
            assertThat(out).containsExactly(-1);
            assertThat(sum.await()).isEqualTo(Status.EMPTY);
            for (int round = 1; round <= 3; round++) {
                empty.start().await();
                in[0] = round;
                PersistentRequest.startAll(List.of(empty, sum));
                Requests.awaitAll(List.of(empty, sum));
                assertThat(out).containsExactly(round * ranks);
            }
        });
    }

    @Test
    void ranksMayStartRequestsInDifferentOrders() {
        SharedCluster.run(2, world -> {
            int[] a = {world.rank() + 1};
            int[] b = {10 * (world.rank() + 1)};
            List<PersistentRequest> requests = new ArrayList<>(List.of(
                    world.persistent().allreduce(a, Op.SUM), world.persistent().allreduce(b, Op.MAX)));
            Collections.rotate(requests, world.rank());
            PersistentRequest.startAll(requests);
            Requests.awaitAll(requests);
            assertThat(List.of(a[0], b[0])).containsExactly(3, 20);
        });
    }

    @Test
    void startingAnActiveOrClosedRequestLeavesItAsItWas() {
        CountDownLatch tried = new CountDownLatch(1);
        SharedCluster.run(2, world -> {
            int[] value = {1};
            PersistentRequest request = world.persistent().allreduce(value, Op.SUM);
            if (world.rank() == 0) {
                request.start();
                assertThatIllegalStateException().isThrownBy(request::start).withMessageContaining("still active");
                request.close();
                tried.countDown();
            } else {
                tried.await();
                request.start().close();
            }
            request.await();
            assertThatIllegalStateException().isThrownBy(request::start).withMessageContaining("closed");
            assertThat(value).containsExactly(2);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 8})
    void nothingIsKeptBetweenStarts(int ranks) {
        SharedCluster.run(ranks, world -> {
            int[] data = new int[50_000];
            int[] own = new int[1];
            int[] all = new int[ranks];
            try (PersistentRequest bcast = world.persistent().bcast(data, 0);
                    PersistentRequest allgather = world.persistent().allgather(Data.of(own), Data.of(all))) {
                for (int base = 0; base < 300; base += 100) {
                    int[] expected = IntStream.range(base, base + data.length).toArray();
                    if (world.rank() == 0) {
                        System.arraycopy(expected, 0, data, 0, data.length);
                    }
                    own[0] = base + world.rank();
                    Requests.awaitAll(List.of(bcast.start(), allgather.start()));
                    assertThat(data).isEqualTo(expected);
                    assertThat(all).isEqualTo(Arrays.copyOf(expected, ranks));
                }
            }
        });
    }

    @Test
    void persistentSendsKeepTheirPlaceAmongOthers() {
        SharedCluster.run(2, world -> {
            int[] value = new int[1];
            if (world.rank() == 0) {
                PersistentRequest send = world.persistent().send(Data.of(value), 1, 0);
                for (int i = 0; i < 100; i += 2) {
                    value[0] = i + 1;
                    Requests.awaitAll(List.of(world.async().send(Data.of(new int[] {i}), 1, 0), send.start()));
                }
            } else {
                PersistentRequest receive = world.persistent().receive(Data.of(value), 0, 0);
                for (int i = 0; i < 100; i++) {
                    assertThat(receive.start().await().bytes()).isEqualTo(4);
                    assertThat(value[0]).isEqualTo(i);
                }
            }
        });
    }

    @Test
    void aRequestThatOneRankCouldNotPrepareFailsOnTheOthers() {
        SharedCluster.run(3, world -> {
            if (world.rank() == 1) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> world.persistent().allreduce(new double[1], Op.BAND));
            } else {
                PersistentRequest request = world.persistent().allreduce(new double[1], Op.SUM);
                assertFails(Reason.PEER_FAILED, () -> request.start().await()).hasMessageContaining("BAND");
            }
            assertStillUsable(world);
        });
    }
}
