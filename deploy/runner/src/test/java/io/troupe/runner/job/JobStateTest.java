package io.troupe.runner.job;

import static io.troupe.runner.ipc.RunnerMessage.Kind.CLOSING;
import static io.troupe.runner.ipc.RunnerMessage.Kind.EXITING;
import static io.troupe.runner.ipc.RunnerMessage.Kind.JOINED;
import static io.troupe.runner.ipc.RunnerMessage.Kind.LISTENING;
import static io.troupe.runner.ipc.RunnerMessage.Kind.PEER_FAILED;
import static io.troupe.runner.ipc.RunnerMessage.Kind.THREW;
import static io.troupe.runner.ipc.RunnerMessage.Kind.WELCOME;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runner.ipc.RunnerMessage;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Orders of events that real processes produce only now and then. */
class JobStateTest {
    private JobState state = new JobState(3, JobSpec.OnLoss.END);
    private Instant now = Instant.EPOCH;

    @Test
    void aHaltIsBlamedThoughItsConsequenceIsHeardFirst() {
        allJoin();
        says(0, EXITING);
        exits(0, 13);
        exits(1, 7);

        assertBlamed(7, "rank 1 halted with status 7");
    }

    @Test
    void ofTwoExitsTheOneThatBeganFirstIsBlamed() {
        allJoin();
        says(2, EXITING);
        says(0, EXITING);
        exits(0, 13);
        exits(2, 5);

        assertBlamed(5, "rank 2 exited with status 5");
    }

    @Test
    void anExceptionDatesFromTheCloseThatItCaused() {
        allJoin();
        says(1, CLOSING);
        says(0, EXITING);
        exits(0, 13);
        says(1, THREW);

        assertBlamed(1, "rank 1 failed: THREW");
    }

    @Test
    void ranksThatTheRunnerEndedAreNotBlamed() {
        allJoin();
        says(0, PEER_FAILED);
        state.rank(1).excuse();
        says(1, THREW);
        exits(1, 143);

        assertThat(state.failures()).extracting(RankFailure::rank).containsExactly(0);
    }

    @Test
    void aRankMayEndWithoutJoiningUntilAnotherWaitsForIt() {
        says(2, WELCOME, EXITING);
        exits(2, 0);
        assertThat(state.mustEnd()).isFalse();

        says(0, WELCOME, LISTENING);
        assertThat(state.mustEnd()).isTrue();
        assertThat(state.blame().orElseThrow().rank()).isEqualTo(2);
    }

    @Test
    void aWorldThatCannotFormEndsEvenAJobThatKeepsGoing() {
        state = new JobState(3, JobSpec.OnLoss.KEEP_GOING);
        says(0, WELCOME, LISTENING);
        says(2, WELCOME, EXITING);
        exits(2, 1);

        assertThat(state.mustEnd()).isTrue();
        assertBlamed(1, "rank 2 exited with status 1 before joining the world");
    }

    @Test
    void keepingGoingForgivesADeathButNotASurvivorsException() {
        state = new JobState(3, JobSpec.OnLoss.KEEP_GOING);
        allJoin();
        exits(0, 137);
        assertThat(state.mustEnd()).isFalse();
        exits(1, 0);
        assertThat(state.blame()).isEmpty();

        says(2, PEER_FAILED);
        assertBlamed(137, "rank 0 was killed by SIGKILL (status 137)");
    }

    @Test
    void anElasticJobReplacesTheDeadAndIsOverWhenOnlyLatecomersRun() {
        state = new JobState(3, JobSpec.OnLoss.REPLACE);
        allJoin();
        exits(0, 137);
        assertThat(state.needsReplacing(state.rank(0))).isTrue();
        int late = state.add();
        says(late, WELCOME, LISTENING, RunnerMessage.Kind.THREW);
        exits(1, 0);
        assertThat(state.mustEnd() || state.isOver()).isFalse();

        exits(2, 143);
        assertThat(state.isOver()).isTrue();
        assertThat(state.needsReplacing(state.rank(2))).isFalse();
        assertThat(state.blame()).isEmpty();
    }

    @Test
    void anElasticJobIsEndedByAnExceptionAndNotByEarlierDeaths() {
        state = new JobState(3, JobSpec.OnLoss.REPLACE);
        allJoin();
        exits(0, 137);
        says(1, RunnerMessage.Kind.THREW);
        exits(1, 1);

        assertThat(state.needsReplacing(state.rank(1))).isFalse();
        assertThat(state.mustEnd()).isTrue();
        assertBlamed(1, "rank 1 failed: THREW");
    }

    @Test
    void replacementsAreLimitedInAnyOneMinute() {
        Replacements replacements = new Replacements(2);
        for (int second = 0; second < 12; second++) {
            assertThat(replacements.take(second * 1_000_000_000L)).isTrue();
        }
        assertThat(replacements.take(59_000_000_000L)).isFalse();
        assertThat(replacements.take(60_000_000_000L)).isTrue();
    }

    private void allJoin() {
        for (int rank = 0; rank < 3; rank++) {
            says(rank, WELCOME, LISTENING, JOINED);
        }
    }

    private void says(int rank, RunnerMessage.Kind... kinds) {
        for (RunnerMessage.Kind kind : kinds) {
            state.rank(rank).onMessage(new RunnerMessage(kind, tick(), kind.name(), ""));
        }
    }

    private void exits(int rank, int status) {
        state.rank(rank).onExit(status, tick());
    }

    private Instant tick() {
        now = now.plusMillis(1);
        return now;
    }

    private void assertBlamed(int status, String line) {
        RankFailure blamed = state.blame().orElseThrow();
        assertThat(blamed.line()).isEqualTo(line);
        assertThat(blamed.status()).isEqualTo(status);
    }
}
