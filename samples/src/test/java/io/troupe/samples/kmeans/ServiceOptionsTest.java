package io.troupe.samples.kmeans;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.Arguments;
import io.troupe.samples.UsageException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceOptionsTest {
    private static void assertRefused(String flag, String why) {
        assertThatThrownBy(() -> Arguments.parse(new ServiceOptions(), flag))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("kmeans-service: " + why);
    }

    @Test
    void aBadFlagIsRefusedInPlainWords(@TempDir Path empty) {
        assertRefused("--port=70000", "port 70000 is not from 0 to 65535");
        assertRefused("--tls=" + empty, "cannot read " + empty);
        assertRefused("--config=" + empty.resolve("absent.conf"), "cannot read the settings in " + empty);
    }

    @ParameterizedTest
    @ValueSource(strings = {"node", "node:0", "node:99999"})
    void aSeedThatNoNodeCouldBeIsRefused(String seed) {
        assertThatThrownBy(() -> ServiceNode.parseSeed(seed))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(seed);
    }
}
