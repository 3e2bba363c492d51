package io.troupe.runtime.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.protocol.NodeId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PeerLivenessTest {
    private static final List<NodeId> RANKS = IntStream.range(0, 6)
            .mapToObj(rank -> new NodeId("host", 1000 + rank, rank))
            .toList();

    private final PeerLiveness liveness = new PeerLiveness(RANKS.get(4));

    PeerLivenessTest() {
        liveness.onWorldOpened(1, RANKS);
    }

    @Test
    void watchesTheNextTwoRanksAndASuspectUntilItAnswers() {
        assertThat(liveness.onSuspected(RANKS.get(2))).isTrue();
        assertThat(liveness.nextHeartbeats()).containsExactlyInAnyOrder(RANKS.get(5), RANKS.get(0), RANKS.get(2));
        liveness.onAnswer(2);
        assertThat(liveness.nextHeartbeats()).containsExactlyInAnyOrder(RANKS.get(5), RANKS.get(0));
    }

    @Test
    void looksPastASilentRankAndNoticesItsReturn() {
        for (int beat = 0; beat <= PeerLiveness.MISSES_UNTIL_UNREACHABLE; beat++) {
            assertThat(liveness.view().unreachable()).isEmpty();
            liveness.nextHeartbeats();
            liveness.onAnswer(0);
        }
        assertThat(liveness.view().unreachable()).containsExactly(RANKS.get(5));
        assertThat(liveness.nextHeartbeats()).containsExactlyInAnyOrder(RANKS.get(5), RANKS.get(0), RANKS.get(1));
        liveness.onAnswer(5);
        assertThat(liveness.view().unreachable()).isEmpty();
    }

    @Test
    void forgetsAPeerWithItsLastWorld() {
        liveness.onWorldOpened(2, RANKS.subList(4, 6));
        liveness.onEnded(RANKS.get(5));
        liveness.onWorldEnded(1);
        assertThat(liveness.view().removed()).containsOnlyKeys(RANKS.get(5));
        assertThat(liveness.nextHeartbeats()).isEmpty();
        liveness.onWorldEnded(2);
        assertThat(liveness.view().removed()).isEmpty();
        assertThat(liveness.onSuspected(RANKS.get(5))).isFalse();
    }
}
