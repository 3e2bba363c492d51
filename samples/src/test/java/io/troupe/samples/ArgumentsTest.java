package io.troupe.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ArgumentsTest {
    @Command(name = "count")
    static final class Options {
        @Option(names = "--steps")
        int steps;

        @Parameters
        List<String> files = List.of();
    }

    @Test
    void anArgumentThatLooksLikeAnArgumentFileStaysText() {
        Options options = Arguments.parse(new Options(), "--steps", "3", "@pom.xml");

        assertThat(options.steps).isEqualTo(3);
        assertThat(options.files).containsExactly("@pom.xml");
    }

    @Test
    void aBadValueIsOneLineNamingTheSampleAndTheOption() {
        assertThatThrownBy(() -> Arguments.parse(new Options(), "--steps", "many"))
                .isExactlyInstanceOf(UsageException.class)
                .hasMessage("count: Invalid value for option '--steps': 'many' is not an int");
    }

    @Test
    void helpListsTheOptions() {
        assertThatThrownBy(() -> Arguments.parse(new Options(), "--help"))
                .isInstanceOf(UsageException.HelpRequested.class)
                .hasMessageContaining("--steps");
    }
}
