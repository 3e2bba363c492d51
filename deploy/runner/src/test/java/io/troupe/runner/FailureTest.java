package io.troupe.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How jobs end when something goes wrong. */
class FailureTest {
    @TempDir
    Path directory;

    @AfterEach
    void noFileIsLeft() throws IOException {
        assertThat(Launched.leftovers(directory)).isEmpty();
    }

    @Test
    void theRankThatThrewIsBlamedAndNotThoseThatFailedBecauseOfIt() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2", "fail", "1", "throw")) {
            job.assertStatus(1);
            assertThat(job.err().get(0)).endsWith("\"main\" java.lang.ArithmeticException: the real cause");
            assertThat(job.said().get(0))
                    .isEqualTo("troupe: rank 1 failed: java.lang.ArithmeticException: the real cause");
            assertThat(job.said().subList(1, job.said().size())).allMatch(line -> line.startsWith("troupe: then "));
        }
    }

    @Test
    void aRankThatHaltsGivesTheJobItsStatus() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2", "fail", "1", "halt")) {
            job.assertStatus(7);
            assertThat(job.said().get(0)).isEqualTo("troupe: rank 1 halted with status 7");
        }
    }

    @Test
    void aRankThatLeavesWhileItIsNeededIsNamed() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2", "fail", "1", "leave")) {
            job.assertStatus(1);
            assertThat(job.said())
                    .singleElement()
                    .asString()
                    .startsWith("troupe: rank 0 failed")
                    .containsIgnoringCase("rank 1");
        }
    }

    @Test
    void aRankThatNeverJoinsEndsTheJob() throws Exception {
        try (Launched job = Launched.run(directory, "-n 3", "absent")) {
            job.assertStatus(1);
            assertThat(job.said()).singleElement().asString().contains("rank 2 exited with status 0 before joining");
        }
    }

    @Test
    void anExceptionOnAnyThreadEndsRanksThatWouldSleepForEver() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2", "thread-throws")) {
            job.assertStatus(1);
            assertThat(job.said())
                    .containsExactly("troupe: rank 1 failed: java.lang.IllegalStateException: in a worker");
        }
    }

    /** An artery link has no end of file, so only the runner can tell the survivor. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void eitherOfTwoRanksKeepsGoingWithoutTheOther(int victim) throws Exception {
        try (Launched job = Launched.run(directory, "-n 2 --keep-going --link artery", "survive", "" + victim)) {
            job.assertStatus(0);
            assertThat(job.out()).containsExactly("RANK_LOST " + victim);
            assertThat(job.said())
                    .singleElement()
                    .asString()
                    .startsWith("troupe: rank " + victim + " halted with status 9");
        }
    }

    @Test
    void aJobEndsAtItsTimeout() throws Exception {
        try (Launched job = Launched.run(directory, "-n 1 --timeout 500ms", "thread-throws")) {
            job.assertStatus(124);
            assertThat(job.said())
                    .containsExactly("troupe: the job timed out after 0.5 s (--timeout); ranks still running: 0");
        }
    }

    @Test
    void controlCEndsRanksWithStuckShutdownHooksAndTheirChildren() throws Exception {
        try (Launched job = Launched.run(directory, "-n 2", "sleep")) {
            List<ProcessHandle> started = job.awaitLines(2);
            assertThat(started).hasSize(4);

            signal("INT", job);

            job.assertStatus(130);
            assertThat(job.err()).containsExactly("troupe: interrupted; the job was ended");
            awaitGone(started);
        }
    }

    @Test
    void ranksThatWaitSleepAndComputeDoNotOutliveAKilledRunner() throws Exception {
        try (Launched job = Launched.run(directory, "-n 3", "busy")) {
            List<ProcessHandle> ranks = job.awaitLines(3);
            String secret = job.out().get(0);
            assertThat(secret).hasSize(64);
            assertThat(ranks)
                    .hasSize(3)
                    .noneMatch(rank -> rank.info().commandLine().orElseThrow().contains(secret));
            assertThat(Launched.leftovers(directory)).isNotEmpty();

            job.process().destroyForcibly();

            awaitGone(ranks);
        }
    }

    @Test
    void theNextJobRemovesTheFilesOfOneThatWasKilledWholeAndNotOfOneThatRuns() throws Exception {
        try (Launched job = Launched.run(directory, "-n 1", "sleep")) {
            List<ProcessHandle> started = job.awaitLines(1);
            List<Path> files = Launched.leftovers(directory);
            // Stopped, the runner cannot clear up after its rank.
            signal("STOP", job);
            started.forEach(ProcessHandle::destroyForcibly);
            awaitGone(started);
            runAnotherJob();
            assertThat(Launched.leftovers(directory)).hasSize(2).hasSameElementsAs(files);

            job.process().destroyForcibly().waitFor();

            runAnotherJob();
        }
    }

    private void runAnotherJob() throws Exception {
        try (Launched job = Launched.run(directory, "-n 1", "bytes", "")) {
            job.assertStatus(0);
        }
    }

    private static void signal(String name, Launched job) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + job.process().pid())
                .start()
                .waitFor();
    }

    /** An orphan may stay a zombie, in a container whose first process reaps none; a zombie has no command. */
    private static void awaitGone(List<ProcessHandle> processes) {
        await().atMost(Launched.PATIENCE)
                .until(() -> processes.stream()
                        .noneMatch(p -> p.isAlive() && p.info().command().isPresent()));
    }
}
