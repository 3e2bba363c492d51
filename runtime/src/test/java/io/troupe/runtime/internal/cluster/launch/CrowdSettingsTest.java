package io.troupe.runtime.internal.cluster.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.cluster.JobSecret;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CrowdSettingsTest {
    private static final String GOSSIP = "akka.cluster.gossip-interval";
    private static final String JOIN_TIMEOUT = "troupe.join-timeout";
    private static final Config UNDER_RUNNER = ConfigFactory.parseString(
                    "akka.cluster.downing-provider-class = akka.cluster.NoDowning")
            .withFallback(NodeSystems.loadConfig());

    private static NodeSettings node(int rank, int size, String host) {
        JobSecret secret = new JobSecret(UUID.randomUUID().toString());
        return new NodeSettings("world", size, rank, Optional.empty(), host, host, 0, secret, false);
    }

    @Test
    void inACrowdRankZeroDoesTheGossipingAndAJoinMayTakeLonger() {
        Config first = CrowdSettings.forNode(node(0, 40, "127.0.0.1"), 2, UNDER_RUNNER);
        Config other = CrowdSettings.forNode(node(7, 40, "127.0.0.1"), 2, UNDER_RUNNER);

        assertThat(first.getDuration(GOSSIP)).hasSeconds(5);
        assertThat(other.getDuration(GOSSIP)).hasMinutes(10);
        assertThat(other.getDuration(JOIN_TIMEOUT)).hasMinutes(10);
    }

    @Test
    void nothingChangesWithEnoughCoresOrAcrossHostsOrWhereTheClusterGivesTheVerdicts() {
        Config voting = NodeSystems.loadConfig();

        assertThat(CrowdSettings.forNode(node(7, 40, "127.0.0.1"), 16, UNDER_RUNNER))
                .isSameAs(UNDER_RUNNER);
        assertThat(CrowdSettings.forNode(node(7, 40, "10.0.0.7"), 2, UNDER_RUNNER))
                .isSameAs(UNDER_RUNNER);
        assertThat(CrowdSettings.forNode(node(7, 40, "127.0.0.1"), 2, voting)).isSameAs(voting);
    }

    @Test
    void theUsersValuesStand() {
        Config own = ConfigFactory.parseString(GOSSIP + " = 2s, " + JOIN_TIMEOUT + " = 7s, troupe.stall-warning = off");

        Config config = CrowdSettings.forNode(node(7, 40, "127.0.0.1"), 2, own.withFallback(UNDER_RUNNER));

        assertThat(config.getDuration(GOSSIP)).hasSeconds(2);
        assertThat(config.getDuration(JOIN_TIMEOUT)).hasSeconds(7);
        assertThat(config.getString("troupe.stall-warning")).isEqualTo("off");
    }
}
