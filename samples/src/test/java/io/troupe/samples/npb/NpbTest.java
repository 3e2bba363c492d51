package io.troupe.samples.npb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class NpbTest {
    @Property(seed = "1", tries = 100)
    void skippingEqualsDrawing(@ForAll @IntRange(max = 5000) int skipped) {
        NpbRandom drawn = new NpbRandom(314159265, 0);
        for (int i = 0; i < skipped; i++) {
            drawn.next();
        }
        assertThat(new NpbRandom(314159265, skipped).next()).isEqualTo(drawn.next());
    }

    @Property(seed = "1", tries = 100)
    void sharesFollowOneAnotherEvenly(@ForAll @IntRange int total, @ForAll @IntRange(min = 1, max = 200) int ranks) {
        int next = 0;
        for (int rank = 0; rank < ranks; rank++) {
            Share share = Share.of(total, rank, ranks);
            assertThat(share.start()).isEqualTo(next);
            assertThat(share.length() - total / ranks).isBetween(0, 1);
            next = share.end();
        }
        assertThat(next).isEqualTo(total);
    }

    @Test
    void theClassIsReadInEitherCase() {
        assertThat(ProblemClass.parse("cg")).isEqualTo(ProblemClass.S);
        assertThat(ProblemClass.parse("cg", "--class", "a")).isEqualTo(ProblemClass.A);
        assertThatThrownBy(() -> ProblemClass.parse("cg", "--class", "B"))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("cg: ", "[S, W, A]", "'B'");
    }

    @Test
    void notANumberIsCloseToNothing() {
        assertThatThrownBy(() -> Report.requireClose("zeta", Double.NaN, 1, 1e-10))
                .isInstanceOf(CheckFailedException.class);
    }
}
