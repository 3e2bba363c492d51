package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import io.troupe.collectives.internal.engine.PersistentHandle;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Operation;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that is made again reuses what the last one built. */
class RepeatedCallTest {
    private static final int ROUNDS = 200;
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void eachRoundSeesItsOwnData(int ranks) {
        SharedCluster.run(ranks, world -> {
            int next = (world.rank() + 1) % ranks;
            int previous = Math.floorMod(world.rank() - 1, ranks);
            long[] sum = new long[1];
            long[] large = new long[20_000];
            long[] sent = new long[2];
            long[] received = new long[2];
            for (int round = 0; round < ROUNDS; round++) {
                sum[0] = round;
                Arrays.fill(large, round + world.rank());
                Arrays.fill(sent, 100L * round + world.rank());

                world.allreduce(sum, Op.SUM);
                world.allreduce(large, Op.MAX);
                Status status = world.sendReceive(
                        Data.of(sent, 0, 1 + round % 2),
                        next,
                        round % 3,
                        Data.of(received),
                        Communicator.ANY_SOURCE,
                        Communicator.ANY_TAG);

                assertThat(sum[0]).isEqualTo((long) round * ranks);
                assertThat(large[large.length - 1]).isEqualTo(round + ranks - 1);
                assertThat(status).isEqualTo(new Status(previous, round % 3, 8L + 8L * (round % 2), false));
                assertThat(received[round % 2]).isEqualTo(100L * round + previous);
            }
        });
    }

    @Test
    void callsThatDifferInOneArgumentAreKeptApart() {
        SharedCluster.run(2, world -> {
            int[] values = new int[4];
            for (int round = 0; round < ROUNDS; round++) {
                Arrays.fill(values, world.rank() + 2);

                world.allreduce(Data.of(values, 0, 1), Op.SUM);
                world.allreduce(Data.of(values, 1, 1), Op.SUM);
                world.allreduce(Data.of(values, 1, 1), Op.PROD);
                world.bcast(Data.of(values, 2, 1), round % 2);
                world.scan(Data.of(values, 0, 1), Op.SUM);

                assertThat(values).containsExactly(5 * (world.rank() + 1), 25, 2 + round % 2, world.rank() + 2);
            }
        });
    }

    @Test
    void aSideThatARankIgnoresMayBeNull() {
        SharedCluster.run(2, world -> {
            boolean first = world.rank() == 0;
            int[] own = {world.rank() + 1};
            int[] both = new int[2];
            int[] one = new int[1];
            for (int round = 0; round < 2; round++) {
                world.gather(Data.of(own), first ? Data.of(both) : null, 0);
                world.scatter(first ? Data.of(both) : null, Data.of(one), 0);
                assertThat(one).isEqualTo(own);
                world.reduce(Data.of(own), first ? Data.of(one) : null, Op.SUM, 0);
                world.exscan(Data.of(own), first ? null : Data.of(one), Op.SUM);
                assertThat(one).containsExactly(first ? 3 : 1);
            }
        });
    }

    @Test
    void aCallThatFailedCanBeMadeAgainButNotOnceItsCommunicatorHasClosed() {
        SharedCluster.run(1, world -> {
            Communicator own = world.dup();
            Data room = Data.of(new int[1]);
            for (int round = 0; round < 3; round++) {
                own.send(Data.of(new int[1]), 0, 0);
                own.receive(room, 0, 0);
                own.send(Data.of(new int[2]), 0, 0);
                assertFails(Reason.TRUNCATED, () -> own.receive(room, 0, 0));
                own.barrier();
            }
            own.close();

            assertFails(Reason.CLOSED, own::barrier);
        });
    }

    @Test
    void theProgramsMemoryIsNotKept() {
        SharedCluster.run(2, world -> {
            WeakReference<double[]> array = usedOn(world);

            await().until(() -> {
                System.gc();
                return array.get() == null;
            });
        });
    }

    private static WeakReference<double[]> usedOn(Communicator world) {
        double[] values = new double[100];
        for (int round = 0; round < 3; round++) {
            world.allreduce(values, Op.SUM);
        }
        return new WeakReference<>(values);
    }

    @Test
    void itAllocatesOnlyItsActorsEnvelopes() {
        SharedCluster.run(2, world -> {
            int peer = 1 - world.rank();
            double[] value = new double[1];
            Data out = Data.of(new double[25]);
            Data in = Data.of(new double[25]);
            try (PersistentRequest sum = world.persistent().allreduce(value, Op.SUM)) {
                assertThat(leastAllocation(world::barrier)).isLessThan(100);
                assertThat(leastAllocation(() -> world.allreduce(value, Op.SUM)))
                        .isLessThan(100);
                assertThat(leastAllocation(() -> world.sendReceive(out, peer, 0, in, peer, 0)))
                        .isLessThan(100);
                assertThat(leastAllocation(() -> sum.start().await())).isLessThan(100);
            }
        });
    }

    /** A call that has had to park, or whose message came early, takes more. */
    private static long leastAllocation(Runnable call) {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 10 * ROUNDS; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            call.run();
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    @Test
    void aThreadThatAwaitsAPersistentRequestIsNotOvertakenByItsNextStart() {
        SharedCluster.run(1, world -> {
            try (PersistentRequest receive = world.persistent().receive(Data.of(new int[1]), 0, 0)) {
                for (int round = 0; round < ROUNDS; round++) {
                    receive.start();
                    Operation first = ((PersistentHandle) receive).latest();
                    CompletableFuture.runAsync(receive::test).join();
                    world.send(Data.of(new int[1]), 0, 0);
                    receive.await();

                    receive.start();

                    assertThat(first.isDone()).isTrue();
                    world.send(Data.of(new int[1]), 0, 0);
                    receive.await();
                }
            }
        });
    }
}
