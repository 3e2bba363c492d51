package io.troupe.samples.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.collectives.Troupe;
import io.troupe.samples.SharedCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrainTest {

    private static List<String> lastLinesOn(int members) {
        String name = "train-" + members;
        List<String> lines = SharedCluster.linesOf(
                members,
                (world, out) -> Train.parse("--batch", "16")
                        .run(
                                (options, state) -> Troupe.get(
                                                SharedCluster.get().system(world.rank()))
                                        .joinLoop(name, members, options, state)
                                        .toCompletableFuture()
                                        .join(),
                                out));
        return lines.stream().filter(line -> line.startsWith("Trained")).toList();
    }

    @Test
    void theNetworkLearnsTheSameBitsOnAnyNumberOfMembers() {
        String alone = lastLinesOn(1).get(0);
        assertThat(alone).matches("Trained: loss 0\\.0[0-2]\\d+, model \\p{XDigit}{16}");
        assertThat(lastLinesOn(3)).containsExactly(alone, alone, alone);
    }

    @Test
    void badOptionsAreNamed() {
        assertThatThrownBy(() -> Train.parse("--hidden", "0"))
                .hasMessage("train: --hidden is 0 but must be from 1 to 4096");
    }
}
