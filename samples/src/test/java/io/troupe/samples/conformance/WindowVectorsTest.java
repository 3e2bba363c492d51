package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.allPassed;
import static io.troupe.samples.conformance.Replays.file;
import static io.troupe.samples.conformance.Replays.replay;
import static io.troupe.samples.conformance.Replays.replayOn;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.LocalCluster;
import org.junit.jupiter.api.Test;

class WindowVectorsTest {
    private static final int MOST_RANKS = 6;

    @Test
    void everyCasePassesOverSharedMemory() {
        assertThat(replay(file("rma"))).containsExactly(allPassed(300));
    }

    @Test
    void everyCasePassesOverTcp() {
        try (LocalCluster cluster = LocalCluster.start(MOST_RANKS, ConfigFactory.parseString("troupe.link = tcp"))) {
            assertThat(replayOn(cluster, MOST_RANKS, file("rma"))).containsExactly(allPassed(300));
        }
    }
}
