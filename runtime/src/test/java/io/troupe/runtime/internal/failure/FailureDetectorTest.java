package io.troupe.runtime.internal.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.protocol.Announcement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FailureDetectorTest {
    private static final Duration TIMEOUT = Duration.ofNanos(100);

    private final FailureDetector detector = new FailureDetector(0, Optional.of(TIMEOUT));

    @Test
    void aLossIsDisputedOnceItsWitnessIsRemoved() {
        detector.accept(new Announcement.Lost(1, 2, false, "closed"));
        assertThat(detector.isDisputed(1)).isFalse();

        detector.accept(new Announcement.Lost(2, 0, true, "downed"));
        assertThat(detector.isDisputed(1)).isTrue();
        assertThat(detector.believes(new Announcement.Lost(3, 2, false, "closed")))
                .isFalse();

        detector.accept(new Announcement.Lost(1, 1, true, "evicted"));
        assertThat(detector.isDisputed(1)).isFalse();
    }

    @Test
    void aRankIsLostOnlyAfterBeingUnreachableWithoutABreak() {
        assertThat(detector.onUnreachable(1, 0)).hasValue(TIMEOUT);
        detector.onReachable(1);
        detector.onUnreachable(1, 90);
        assertThat(detector.onUnreachable(1, 150)).isEmpty();

        assertThat(detector.onTime(189)).isEmpty();
        assertThat(detector.onTime(190))
                .singleElement()
                .isInstanceOfSatisfying(Announcement.Lost.class, detector::accept);
        assertThat(detector.isLost(1)).isTrue();
        assertThat(detector.isRemoved(1)).isFalse();
        assertThat(detector.onTime(1000)).isEmpty();
    }

    @Test
    void aClusterThatDownsNodesDecidesAlone() {
        FailureDetector patient = new FailureDetector(0, Optional.empty());
        assertThat(patient.onUnreachable(1, 0)).isEmpty();
        assertThat(patient.onTime(Long.MAX_VALUE)).isEmpty();
        assertThat(patient.onRemoved(1, "downed")).hasValue(new Announcement.Lost(1, 0, true, "downed"));
    }

    @Test
    void aRankThatHasDepartedIsNotLostWhenItsLinkBreaks() {
        detector.onDeparted(1);
        assertThat(detector.isAbsent(1)).isFalse();

        assertThat(detector.onLinkFailed(1, new LinkFailure(false, "closed")))
                .get()
                .isInstanceOfSatisfying(Announcement.Exited.class, detector::accept);
        assertThat(detector.isAbsent(1)).isTrue();
        assertThat(detector.losses()).isEmpty();
    }

    @Test
    void theFirstReasonStandsAndNamesItsWitness() {
        detector.accept(new Announcement.Lost(1, 2, false, "its connection closed"));
        assertThat(detector.onLinkFailed(1, new LinkFailure(false, "again"))).isEmpty();
        detector.accept(new Announcement.Lost(1, 0, true, "downed"));

        assertThat(detector.isRemoved(1)).isTrue();
        assertThat(detector.losses()).isEqualTo(Map.of(1, "is lost: its connection closed, as rank 2 saw"));
    }
}
