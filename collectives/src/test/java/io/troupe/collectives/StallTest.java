package io.troupe.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.typesafe.config.ConfigFactory;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StallTest {
    private static LocalCluster cluster;

    @BeforeAll
    static void start() {
        cluster =
                LocalCluster.start(3, ConfigFactory.parseString("troupe { stall-warning = 500ms, call-timeout = 2s }"));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aLateRankIsNamedOnAllRanksAndTheCommunicatorGoesOn() {
        CountDownLatch failed = new CountDownLatch(2);
        cluster.run(3, world -> {
            // It links every pair, so that the messages below come behind the news of the timeout.
            for (int rank = 0; rank < 3; rank++) {
                world.sendReceive(
                        Data.EMPTY, (world.rank() + rank) % 3, 0, Data.EMPTY, (world.rank() + 3 - rank) % 3, 0);
            }
            world.bcast(new int[1], 0);
            if (world.rank() == 2) {
                failed.await();
                world.receive(Data.EMPTY, 0, 1);
                world.receive(Data.EMPTY, 1, 1);
            }
            TroupeException thrown = thrownBy(() -> world.allreduce(new int[1], Op.SUM));
            if (world.rank() != 2) {
                world.send(Data.EMPTY, 2, 1);
                failed.countDown();
            }
            assertThat(thrown.reason()).isEqualTo(Reason.TIMEOUT);
            assertThat(thrown.getMessage())
                    .containsPattern("Rank 2 \\(.*\\) has not entered it: it is running user code")
                    .contains("It finished bcast #0")
                    .containsPattern("Rank [01] is waiting in it too")
                    .doesNotContain("Deadlock");
            assertThat(world.agree(true)).isTrue();
        });
    }

    @Test
    void callsThatOnlyListenToEachOtherAreAMismatch() {
        cluster.run(2, world -> {
            TroupeException thrown = thrownBy(() -> world.bcast(new int[1], 1 - world.rank()));
            assertThat(thrown.reason()).isEqualTo(Reason.MISMATCH);
            assertThat(thrown.getMessage()).contains("root 0", "root 1");
        });
    }

    @Test
    void aCycleThroughACollectiveAndAReceiveIsADeadlock() {
        cluster.run(3, world -> {
            if (world.rank() == 2) {
                world.receive(Data.EMPTY, 0, 7);
                return;
            }
            assertThat(thrownBy(world::barrier).getMessage())
                    .contains("Deadlock: rank 0 waits for rank 2 in barrier #0; rank 2 waits for rank 0 in receive");
            if (world.rank() == 0) {
                world.send(Data.EMPTY, 2, 7);
            }
        });
    }

    @Test
    void aStandingBarrierOutlastsTheTimeout() {
        cluster.run(2, world -> {
            try (Communicator aside = world.dup()) {
                if (world.rank() == 0) {
                    Request standing = aside.async().barrier();
                    assertThat(thrownBy(world::barrier).reason()).isEqualTo(Reason.TIMEOUT);
                    world.send(Data.EMPTY, 1, 0);
                    standing.await();
                } else {
                    world.receive(Data.EMPTY, 0, 0);
                    aside.barrier();
                }
            }
        });
    }

    @Test
    void aRankWhoseOpHoldsTheProgressLockStillAnswers() {
        CompletableFuture<Void> inOp = new CompletableFuture<>();
        CompletableFuture<Void> reported = new CompletableFuture<>();
        SharedCluster.run(2, world -> {
            Op sticky = Op.ofInts((left, right) -> {
                inOp.complete(null);
                reported.join();
                return left + right;
            });
            world.reduce(Data.of(new int[1]), sticky, 0);
            if (world.rank() == 1) {
                inOp.join();
                String report = reportOf(world);
                reported.complete(null);
                assertThat(report).containsPattern("Rank 0 \\(.*\\) (moves no data|is too busy)");
            }
        });
    }

    @Test
    void aProgramCanAskWhereEveryoneIs() {
        SharedCluster.run(4, world -> {
            Request listener = world.async().receive(Data.EMPTY, Communicator.ANY_SOURCE, 0);
            if (world.rank() == 0) {
                await().untilAsserted(() -> assertThat(reportOf(world))
                        .contains("Ranks 1-3 are waiting in barrier #0")
                        .containsPattern("Rank 0 \\(.*\\) is running user code")
                        .doesNotContain("receive"));
            }
            world.barrier();
            listener.cancel();
        });
    }

    @Test
    void anAgreementSaysThatItWaitsForTheClustersVerdict() {
        PrintStream standardError = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            SharedCluster.run(2, world -> {
                try (Communicator copy = world.dup()) {
                    if (world.rank() == 0) {
                        CompletionStage<Boolean> stuck = copy.agreeAsync(true);
                        await().untilAsserted(
                                        () -> assertThat(log.toString(UTF_8))
                                                .containsPattern(
                                                        "WARN.* agree on .* waits for the cluster's verdict on rank 1 .*, which has closed"));
                        stuck.toCompletableFuture().cancel(false);
                    }
                }
                world.barrier();
            });
        } finally {
            System.setErr(standardError);
        }
    }

    private static String reportOf(Communicator world) {
        return world.report().toCompletableFuture().join();
    }

    private static TroupeException thrownBy(Runnable call) {
        return assertThrows(TroupeException.class, call::run);
    }

    @Test
    void listenersHideNoStuckCollective() {
        CountDownLatch timedOut = new CountDownLatch(1);
        cluster.run(2, world -> {
            if (world.rank() == 1) {
                timedOut.await();
                return;
            }
            List<Thread> listeners = Stream.generate(
                            () -> new Thread(() -> world.receive(Data.EMPTY, Communicator.ANY_SOURCE, 0)))
                    .limit(40)
                    .toList();
            listeners.forEach(Thread::start);
            TroupeException thrown = thrownBy(() -> world.allreduce(new int[1], Op.SUM));
            timedOut.countDown();
            listeners.forEach(listener -> world.send(Data.EMPTY, 0, 0));
            for (Thread listener : listeners) {
                listener.join();
            }
            assertThat(thrown.reason()).isEqualTo(Reason.TIMEOUT);
            assertThat(thrown.getMessage()).contains("allreduce #0", "has not entered it");
        });
    }

    @Test
    void byDefaultALateRankIsReportedAgainAndAgainAndFailsNothing() {
        PrintStream standardError = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Pattern report = Pattern.compile("allreduce #0 on .* has waited");
        try (LocalCluster patient = LocalCluster.start(2, ConfigFactory.parseString("troupe.stall-warning = 100ms"))) {
            System.setErr(new PrintStream(log, true, UTF_8));
            patient.run(2, world -> {
                if (world.rank() == 1) {
                    await().until(() ->
                            report.matcher(log.toString(UTF_8)).results().count() >= 3);
                }
                Failures.assertStillUsable(world);
            });
        } finally {
            System.setErr(standardError);
        }
    }
}
