package io.troupe.rma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WindowReportTest {
    @Test
    void ranksThatWaitForEachOthersLocksAreADeadlock() {
        CompletableFuture<Thread> victim = new CompletableFuture<>();
        Fixtures.CLUSTER.run(3, world -> {
            try (Window window = Window.create(world, Data.of(new int[1]))) {
                int rank = world.rank();
                window.lock(rank, LockType.EXCLUSIVE);
                world.barrier();
                if (rank == 0) {
                    victim.complete(Thread.currentThread());
                    Fixtures.assertFails(Reason.INTERRUPTED, () -> window.lock(1, LockType.EXCLUSIVE));
                    assertThat(Thread.interrupted()).isTrue();
                } else if (rank == 1) {
                    window.lock(0, LockType.SHARED);
                    window.unlock(0);
                } else {
                    await().atMost(Duration.ofMinutes(1))
                            .untilAsserted(() -> assertThat(
                                            world.report().toCompletableFuture().join())
                                    .contains(
                                            "Deadlock: rank 0 waits for rank 1 in lock at rank 1; rank 1 waits for rank 0 in lock")
                                    .containsPattern("Rank 2 .* is running user code\\."));
                    victim.join().interrupt();
                }
                window.unlock(rank);
                window.free();
            }
        });
    }

    @Test
    void aWaitThatRevokingMissesIsReportedAndEndsWhenTheRevokerCloses() {
        Fixtures.onWindow(2, new int[1], (world, window, cells) -> {
            window.closingFence();
            if (world.rank() == 1) {
                window.lock(0, LockType.EXCLUSIVE);
                world.revoke();
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(
                                        world.report().toCompletableFuture().join())
                                .containsPattern("Rank 0 .* has waited .* in lock at rank 0"));
            } else {
                Fixtures.assertFails(Reason.REVOKED, world::barrier);
                assertThat(window.lock(0, LockType.SHARED)).hasValue(1);
                window.unlock(0);
                Fixtures.assertFails(Reason.RANK_LEFT, window::fence);
            }
        });
    }

    @Test
    void revokingItsCommunicatorLeavesAWindowWorking() {
        Fixtures.CLUSTER.run(2, world -> {
            long[] cell = new long[1];
            try (Window window = Window.create(world, Data.of(cell))) {
                window.fence();
                world.revoke();
                Fixtures.assertFails(Reason.REVOKED, world::barrier);
                window.put(Data.of(new long[] {7}), Target.at(1 - world.rank(), 0));
                window.closingFence();
                assertThat(cell).containsExactly(7);
            }
        });
    }
}
