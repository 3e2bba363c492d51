package io.troupe.rma;

import static io.troupe.rma.Fixtures.assertFails;
import static io.troupe.rma.Fixtures.handOver;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.onWindow;
import static io.troupe.rma.Fixtures.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.collectives.LocalCluster;
import io.troupe.collectives.internal.access.Communicators;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.internal.protocol.MessageBuffer;
import io.troupe.rma.internal.transport.WindowMessage;
import io.troupe.rma.internal.transport.WindowTransport;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.WorldActor;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LossTest {
    @Test
    void aDeadHoldersLockGoesToTheNextWhoIsTold() {
        try (LocalCluster cluster = LocalCluster.start(3)) {
            CountDownLatch ready = new CountDownLatch(2);
            CountDownLatch asked = new CountDownLatch(1);
            cluster.run(3, world -> {
                Window window = Window.create(world, Data.of(new long[1]));
                if (world.rank() == 1) {
                    ready.countDown();
                } else if (world.rank() == 2) {
                    window.lock(1, LockType.EXCLUSIVE);
                    window.fetchAndAdd(1, 0, 5);
                    ready.countDown();
                    asked.await();
                    Request pending = world.async().receive(Data.EMPTY, 0, 0);
                    cluster.system(2).terminate();
                    assertFails(Reason.CLOSED, pending::await);
                    assertFails(Reason.CLOSED, () -> window.unlock(1));
                } else {
                    ready.await();
                    CompletionStage<OptionalInt> granted = window.async().lock(1, LockType.EXCLUSIVE);
                    asked.countDown();
                    assertThat(granted.toCompletableFuture().get()).hasValue(2);
                    assertThat(window.fetchAndAdd(1, 0, 1)).isEqualTo(5);
                    window.unlock(1);
                    assertThat(window.lock(1, LockType.SHARED)).isEmpty();
                    window.unlock(1);
                    assertThatThrownBy(window::fence).hasMessageContaining("rank 2");
                }
            });
        }
    }

    @Test
    void callsToLiveTargetsGoOn() {
        CountDownLatch finished = new CountDownLatch(1);
        onWindow(3, new int[] {4}, (world, window, cells) -> {
            handOver(world, 1, 0);
            if (world.rank() == 1) {
                finished.await();
                return;
            }
            if (world.rank() == 2) {
                handOver(world, 0, 2);
                Request pending = world.async().receive(Data.EMPTY, 0, 0);
                Communicators.handleOf(world).world().leave("the test cut it off");
                assertFails(Reason.CLOSED, pending::await);
                return;
            }
            int[] got = {-1, -1};
            window.lockAll();
            window.get(Data.of(got, 0, 1), Target.at(1, 0));
            window.get(Data.of(got, 1, 1), Target.at(2, 0));
            handOver(world, 0, 2);
            assertFails(Reason.RANK_LOST, () -> world.receive(Data.EMPTY, 2, 0));
            assertFails(Reason.RANK_LOST, window::flushAll).hasMessageContainingAll("rank 2", "the test cut it off");
            assertThat(got).containsExactly(4, -1);
            assertFails(Reason.RANK_LOST, () -> window.put(ints(1), Target.at(2, 0)));
            assertFails(Reason.RANK_LOST, window.async().put(ints(1), Target.at(2, 0))::await);
            assertFails(Reason.RANK_LOST, () -> window.flush(2));
            window.unlockAll();

            assertFails(Reason.RANK_LOST, window::fence).hasMessageContaining("rank 2");
            assertFails(Reason.RANK_LOST, () -> window.lock(2, LockType.SHARED));
            window.lockAll();
            window.fetchAndOp(ints(1), Data.of(got, 1, 1), Target.at(1, 0), Op.SUM);
            window.unlockAll();
            assertThat(got).containsExactly(4, 4);
            finished.countDown();
        });
    }

    @Test
    void waitsForALostRankFailAndLeaveTheirBuffersAlone() {
        CountDownLatch finished = new CountDownLatch(1);
        onWindow(2, new int[] {4}, (world, window, cells) -> {
            handOver(world, 1, 0);
            if (world.rank() == 1) {
                finished.await();
                window.post(only(world, 0));
                assertFails(Reason.RANK_LOST, window::awaitOrigins);
                return;
            }
            int[] got = {-1};
            window.post(only(world, 1));
            window.start(only(world, 1));
            Request get = window.async().get(Data.of(got), Target.at(1, 0));
            Communicators.handleOf(world)
                    .rank()
                    .actor()
                    .post(new WorldActor.LinkFailed(1, new LinkFailure(false, "the test cut it off")));
            assertFails(Reason.RANK_LOST, get::await).hasMessageContaining("rank 1");
            finished.countDown();
            assertFails(Reason.RANK_LOST, window::complete);
            assertFails(Reason.RANK_LOST, window::awaitOrigins);
            assertThat(got).containsExactly(-1);
        });
    }

    @Test
    void anExceptionInTheActorFailsEveryRanksCallsAndIsNamed() {
        onWindow(2, new int[1], (world, window, cells) -> {
            if (world.rank() == 0) {
                window.post(only(world, 1));
            }
            handOver(world, 0, 1);
            handOver(world, 1, 0);
            if (world.rank() == 1) {
                assertFails(Reason.RANK_LOST, window::fence).hasMessageContainingAll("rank 0", "on purpose");
                return;
            }
            Request exposure = window.async().awaitOrigins();
            Communicators.handleOf(world).rank().after(Duration.ZERO, () -> {
                throw new IllegalStateException("on purpose");
            });
            assertFails(Reason.CLOSED, exposure::await).hasMessageContainingAll("it threw", "on purpose");
        });
    }

    @Test
    void aTargetSurvivesADamagedBatchAndServesTheOthers() {
        onWindow(3, new int[] {4}, (world, window, cells) -> {
            window.lock(2, LockType.SHARED);
            if (world.rank() == 0) {
                Channel channel = window.handle.channel;
                byte[] noise = new byte[100];
                new Random(1).nextBytes(noise);
                Fixtures.inspect(window, same -> {
                    new WindowTransport(channel, message -> {})
                            .reply(2, WindowMessage.Kind.BATCH, MessageBuffer.of(noise), noise.length);
                    return true;
                });
                assertFails(Reason.OTHER, window.async().put(ints(9), Target.at(2, 0))::await)
                        .hasMessageContainingAll("rank 2", "damaged batch", "is not a possible");
            }
            world.barrier();
            if (world.rank() > 0) {
                int[] got = new int[1];
                window.get(Data.of(got), Target.at(2, 0));
                window.unlock(2);
                assertThat(got).containsExactly(4);
            }
        });
    }
}
