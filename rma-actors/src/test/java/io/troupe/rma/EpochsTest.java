package io.troupe.rma;

import static io.troupe.rma.Fixtures.assertMisplaced;
import static io.troupe.rma.Fixtures.handOver;
import static io.troupe.rma.Fixtures.inspectCall;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.onWindow;
import static io.troupe.rma.Fixtures.only;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.Group;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EpochsTest {
    @Test
    void callsThatDoNotFitTheEpochsAreRefused() {
        onWindow(2, new int[1], (world, window, cells) -> {
            Runnable put = () -> window.put(ints(1), Target.at(1, 0));
            assertMisplaced(put::run).hasMessageContainingAll("put on", "no epoch is open", "rank 1");
            assertMisplaced(() -> window.unlock(0));
            assertMisplaced(window::unlockAll);
            assertMisplaced(window::flushAll);
            assertMisplaced(window::complete);
            assertMisplaced(window::awaitOrigins);
            assertMisplaced(window::testOrigins);

            window.lock(0, LockType.SHARED);
            assertMisplaced(put::run).hasMessageContaining("does not hold the lock of rank 1");
            assertMisplaced(() -> window.lock(0, LockType.SHARED));
            assertMisplaced(() -> window.flushLocal(1));
            assertMisplaced(window::lockAll);
            assertMisplaced(window::fence);
            assertMisplaced(window::free);
            window.unlock(0);

            window.lockAll();
            assertMisplaced(() -> window.unlock(0));
            assertMisplaced(() -> window.start(Group.EMPTY));
            window.unlockAll();

            window.start(Group.EMPTY);
            assertMisplaced(put::run).hasMessageContaining("not in the started group");
            window.complete();
            window.post(Group.EMPTY);
            assertMisplaced(() -> window.post(Group.EMPTY));
            assertMisplaced(window::fence);
            window.awaitOrigins();

            window.fence();
            window.get(ints(0), Target.at(0, 0));
            assertMisplaced(window::lockAll).hasMessageContaining("need another fence");
            window.closingFence();
            assertMisplaced(put::run);
            window.free();
            assertThat(cells).containsExactly(0);
        });
    }

    @Test
    void anOperationWaitsForItsTargetsPostWithoutHoldingUpOthers() {
        onWindow(3, new int[2], (world, window, cells) -> {
            if (world.rank() == 0) {
                window.start(only(world, 1));
                window.put(ints(5), Target.at(1, 0));
                Request completed = window.async().complete();
                List<Integer> awaited = inspectCall(window, call -> call.waitingFor());
                assertThat(awaited).containsExactly(1);
                world.barrier();
                completed.await();
            } else if (world.rank() == 2) {
                window.start(only(world, 1));
                window.put(ints(6), Target.at(1, 1));
                world.barrier();
                window.complete();
            } else {
                window.post(only(world, 2));
                assertThat(window.testOrigins()).isFalse();
                world.barrier();
                window.awaitOrigins();
                assertThat(cells).containsExactly(0, 6);
                window.post(only(world, 0));
                while (!window.testOrigins()) {
                    Thread.onSpinWait();
                }
                assertThat(cells).containsExactly(5, 6);
            }
        });
    }

    @Test
    void postsAreMatchedEpochByEpoch() {
        onWindow(2, new int[1], (world, window, cells) -> {
            List<Request> completions = new ArrayList<>();
            for (int epoch = 1; epoch <= 20 && world.rank() == 0; epoch++) {
                window.start(only(world, 1));
                window.put(ints(epoch), Target.at(1, 0));
                completions.add(window.async().complete());
            }
            handOver(world, 0, 1);
            for (int epoch = 1; epoch <= 20 && world.rank() == 1; epoch++) {
                window.post(only(world, 0));
                window.async().awaitOrigins().await();
                assertThat(cells).containsExactly(epoch);
            }
            completions.forEach(Request::await);
        });
    }

    @Test
    void noOperationOvertakesItsTargetsFence() {
        onWindow(3, new int[1], (world, window, cells) -> {
            int next = (world.rank() + 1) % 3;
            for (int round = 0; round < 100; round++) {
                cells[0] = round;
                window.fence();
                window.accumulate(ints(1000), Target.at(next, 0), Op.SUM);
                window.async().fence().await();
                assertThat(cells).containsExactly(1000 + round);
            }
        });
    }

    @Test
    void aPassiveTargetNeedsNoCall() {
        CountDownLatch written = new CountDownLatch(1);
        onWindow(2, new int[1], (world, window, cells) -> {
            if (world.rank() == 0) {
                window.lock(1, LockType.EXCLUSIVE);
                window.put(ints(8), Target.at(1, 0));
                window.unlock(1);
                written.countDown();
            } else {
                written.await();
                window.sync();
                assertThat(cells).containsExactly(8);
            }
        });
    }

    @Test
    void aTargetThatSpinsOnItsMemorySeesAPut() {
        onWindow(2, new int[1], (world, window, cells) -> {
            window.lockAll();
            window.put(ints(1), Target.at(1 - world.rank(), 0));
            window.flushAll();
            while (cells[0] == 0) {
                window.sync();
            }
            window.unlockAll();
            assertThat(cells).containsExactly(1);
        });
    }

    @Test
    void aLocalFlushGivesBackTheBuffers() {
        onWindow(2, new int[300_000], (world, window, cells) -> {
            int other = 1 - world.rank();
            int[] data = IntStream.range(0, cells.length).toArray();
            int[] last = new int[1];
            window.lockAll();
            window.accumulate(Data.of(data), Target.at(other, 0), Op.SUM);
            window.flushLocal(other);
            Arrays.fill(data, -1);
            window.fetchAndOp(Data.EMPTY, Data.of(last), Target.at(other, cells.length - 1), Op.NO_OP);
            window.flushLocalAll();
            assertThat(last).containsExactly(cells.length - 1);
            window.unlockAll();
            window.free();
            assertThat(cells).isEqualTo(IntStream.range(0, cells.length).toArray());
        });
    }
}
