package io.troupe.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.Communicator;
import io.troupe.collectives.SharedCluster;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** It is outside Troupe's packages, whose frames a report passes over. */
class CallSiteTest {
    private static int nextLine() {
        return new Throwable().getStackTrace()[1].getLineNumber() + 1;
    }

    @Test
    void aReportSaysWhereACallThatNobodyAwaitsWasStarted() {
        assertReported(
                world -> {
                    int line = nextLine();
                    var unused = world.async().allreduce(new int[1], Op.SUM);
                    return line;
                },
                world -> world.allreduce(new int[1], Op.SUM));
    }

    @Test
    void soItDoesForACallOfObjects() {
        assertReported(
                world -> {
                    int line = nextLine();
                    var unused = world.objects().async().allgather("a");
                    return line;
                },
                world -> world.objects().allgather("b"));
    }

    @Test
    void soItDoesForAPersistentRequestsStart() {
        assertReported(
                world -> {
                    PersistentRequest request = world.persistent().barrier();
                    int line = nextLine();
                    request.start();
                    return line;
                },
                world -> world.persistent().barrier().start().await());
    }

    /** Rank 0 starts a call and gives its line. Rank 1 joins the call once the report has been made. */
    private static void assertReported(Function<Communicator, Integer> start, Consumer<Communicator> join) {
        CountDownLatch reported = new CountDownLatch(1);
        SharedCluster.run(2, world -> {
            if (world.rank() == 1) {
                reported.await();
                join.accept(world);
                return;
            }
            int line = start.apply(world);
            String report = world.report().toCompletableFuture().join();
            reported.countDown();
            assertThat(report).contains("in progress, started at CallSiteTest.java:" + line);
        });
    }
}
