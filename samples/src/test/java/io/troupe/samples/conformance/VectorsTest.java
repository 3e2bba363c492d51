package io.troupe.samples.conformance;

import static io.troupe.samples.conformance.Replays.allPassed;
import static io.troupe.samples.conformance.Replays.file;
import static io.troupe.samples.conformance.Replays.replay;
import static io.troupe.samples.conformance.Replays.replayOn;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.LocalCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

// Seconds on an idle machine, but nine ranks that take turns are many times slower on a crowded one.
@Timeout(600)
class VectorsTest {
    @Test
    void everyDatatypeCasePasses() {
        assertThat(replay(file("datatypes"))).containsExactly(allPassed(1485));
    }

    @Test
    void everyCollectiveCasePassesOverSharedMemory() {
        assertThat(replay(file("collectives"))).containsExactly(allPassed(960));
    }

    @Test
    void everyCollectiveCasePassesOverTcp() {
        try (LocalCluster cluster = LocalCluster.start(9, ConfigFactory.parseString("troupe.link = tcp"))) {
            assertThat(replayOn(cluster, 9, file("collectives"))).containsExactly(allPassed(960));
        }
    }
}
