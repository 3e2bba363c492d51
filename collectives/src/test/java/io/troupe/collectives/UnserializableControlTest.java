package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import org.junit.jupiter.api.Test;

class UnserializableControlTest {
    @Test
    void aJoinSaysSoAndDoesNotTimeOut() {
        Config misbound = ConfigFactory.parseString(
                "akka.actor.serialization-bindings { \"io.troupe.runtime.internal.protocol.ControlMessage\" = java }");
        try (LocalCluster cluster = LocalCluster.start(1, misbound)) {
            assertThatThrownBy(() -> Troupe.get(cluster.system(0))
                            .join("pair", 2)
                            .toCompletableFuture()
                            .join())
                    .hasMessageContaining("cannot serialize Troupe's control messages");
        }
    }
}
