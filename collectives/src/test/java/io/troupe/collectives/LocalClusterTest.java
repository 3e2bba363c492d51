package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LocalClusterTest {
    @Test
    void localRunsEveryRank() {
        Troupe.local(3, world -> {
            int[] sum = {world.rank()};
            world.allreduce(sum, Op.SUM);
            assertThat(sum).containsExactly(0 + 1 + 2);
        });
    }

    @Test
    void aClusterTooLargeForArteryBetweenAllPairsRuns() {
        Troupe.local(17, world -> {
            int[] count = {1};
            world.allreduce(count, Op.SUM);
            assertThat(count).containsExactly(17);
        });
    }

    @Test
    void theCauseIsThrownAndNotItsConsequences() {
        AssertionError cause = new AssertionError("rank 2 fails");
        assertThatThrownBy(() -> SharedCluster.run(4, world -> {
                    try (world) {
                        if (world.rank() == 2) {
                            throw cause;
                        }
                        world.barrier();
                    }
                }))
                .isSameAs(cause);
        assertThat(cause.getSuppressed()).hasSize(3).hasOnlyElementsOfType(TroupeException.class);
    }

    @Test
    void aRankBlockedOutsideTroupeIsInterruptedAfterAnotherThrows() {
        assertThatThrownBy(() -> SharedCluster.run(2, world -> {
                    if (world.rank() == 0) {
                        throw new IOException("checked");
                    }
                    new CountDownLatch(1).await();
                }))
                .isInstanceOf(TroupeException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void sizesOutsideTheLimitsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> LocalCluster.start(0));
        assertThatIllegalArgumentException().isThrownBy(() -> LocalCluster.start(65));
        assertThatIllegalArgumentException().isThrownBy(() -> SharedCluster.run(10, Communicator::barrier));
    }
}
