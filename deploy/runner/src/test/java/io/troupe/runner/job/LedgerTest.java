package io.troupe.runner.job;

import static io.troupe.runner.channel.Message.Kind.CLOSING;
import static io.troupe.runner.channel.Message.Kind.EXITING;
import static io.troupe.runner.channel.Message.Kind.JOINED;
import static io.troupe.runner.channel.Message.Kind.LET_DOWN;
import static io.troupe.runner.channel.Message.Kind.LISTENING;
import static io.troupe.runner.channel.Message.Kind.THREW;
import static io.troupe.runner.channel.Message.Kind.WELCOME;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runner.channel.Message;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Orders of events that real processes produce only now and then. */
class LedgerTest {
    private Ledger ledger = new Ledger(3, false);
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
        says(0, LET_DOWN);
        ledger.rank(1).excuse();
        says(1, THREW);
        exits(1, 143);

        assertThat(ledger.failures()).extracting(Failure::rank).containsExactly(0);
    }

    @Test
    void aRankMayEndWithoutJoiningUntilAnotherWaitsForIt() {
        says(2, WELCOME, EXITING);
        exits(2, 0);
        assertThat(ledger.doomed()).isFalse();

        says(0, WELCOME, LISTENING);
        assertThat(ledger.doomed()).isTrue();
        assertThat(ledger.blame().orElseThrow().rank()).isEqualTo(2);
    }

    @Test
    void aWorldThatCannotFormEndsEvenAJobThatKeepsGoing() {
        ledger = new Ledger(3, true);
        says(0, WELCOME, LISTENING);
        says(2, WELCOME, EXITING);
        exits(2, 1);

        assertThat(ledger.doomed()).isTrue();
        assertBlamed(1, "rank 2 exited with status 1 before joining the world");
    }

    @Test
    void keepingGoingForgivesADeathButNotASurvivorsException() {
        ledger = new Ledger(3, true);
        allJoin();
        exits(0, 137);
        assertThat(ledger.doomed()).isFalse();
        exits(1, 0);
        assertThat(ledger.blame()).isEmpty();

        says(2, LET_DOWN);
        assertBlamed(137, "rank 0 was killed by SIGKILL (status 137)");
    }

    private void allJoin() {
        for (int rank = 0; rank < 3; rank++) {
            says(rank, WELCOME, LISTENING, JOINED);
        }
    }

    private void says(int rank, Message.Kind... kinds) {
        for (Message.Kind kind : kinds) {
            ledger.rank(rank).onMessage(new Message(kind, tick(), kind.name(), ""));
        }
    }

    private void exits(int rank, int status) {
        ledger.rank(rank).onExit(status, tick());
    }

    private Instant tick() {
        now = now.plusMillis(1);
        return now;
    }

    private void assertBlamed(int status, String line) {
        Failure blamed = ledger.blame().orElseThrow();
        assertThat(blamed.line()).isEqualTo(line);
        assertThat(blamed.status()).isEqualTo(status);
    }
}
