package io.troupe.runtime.internal.cluster.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.NodeId;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IntroductionTest {
    private static final Introduction MINE = of(0, 2, 7);
    private static final Introduction OTHER = of(1, 2, 8);

    private static Introduction of(int rank, int size, long call) {
        return new Introduction(rank, size, new NodeId("10.0.0." + rank, 2552, -rank), "ab".repeat(32), call);
    }

    @Property(seed = "1", tries = 100)
    void readsWhatItWrote(@ForAll long uid, @ForAll long call, @ForAll boolean longest) {
        String host = longest ? "h".repeat(Seed.LONGEST_HOST) : "[fd00::1]";
        Introduction written = new Introduction(
                Candidate.MAX_SIZE - 1, Candidate.MAX_SIZE, new NodeId(host, 65535, uid), "0f".repeat(32), call);
        assertThat(Introduction.parse(written.text())).isEqualTo(written);
    }

    @Test
    void takesStringsInAnyOrderAndAsFilesHoldThem() {
        assertThat(MINE.among(List.of("\uFEFF" + OTHER.text() + " \r\n", MINE.text())))
                .containsExactly(MINE, OTHER);
    }

    @Test
    void saysWhatIsWrongWithTheStrings() {
        refuses("gave 1 strings", MINE.text());
        refuses("null in place", MINE.text(), null);
        refuses("\"hello?you\", which is not", MINE.text(), "hello\nyou");
        refuses(
                "not a whole string",
                MINE.text(),
                OTHER.text().substring(0, OTHER.text().length() - 1));
        refuses("not a whole string", MINE.text(), of(2, 2, 8).text());
        refuses("1000 characters", MINE.text(), "x".repeat(1000));
        refuses("2 here, 3 on rank 1", MINE.text(), of(1, 3, 8).text());
        refuses("two strings for rank 0", MINE.text(), MINE.text());
        refuses("no string of an earlier call", of(0, 2, 6).text(), OTHER.text());
    }

    private static void refuses(String why, String... strings) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MINE.among(Arrays.asList(strings)))
                .withMessageContaining(why);
    }
}
