package io.troupe.runner;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.ElasticLoop;
import io.troupe.datatypes.Data;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An elastic job on real processes. */
@NeedsRelease
class ElasticIT {
    @TempDir
    Path directory;

    /** Rank 0 halts at step 3. The loop ends at the first step that its replacement has a share in. */
    public static final class Member {
        private Member() {}

        public static void main(String[] args) {
            int rank = Integer.parseInt(System.getenv("TROUPE_RANK"));
            long[] count = {0};
            long[] total = new long[2];
            try (ElasticLoop loop = ElasticLoop.join(12, Data.of(count))) {
                for (long step = loop.step(); total[1] == 0; step = loop.step()) {
                    if (rank == 0 && step == 3) {
                        Runtime.getRuntime().halt(9);
                    }
                    loop.sum(total, (shard, part) -> {
                        part[0] = shard;
                        part[1] = rank == 2 ? 1 : 0;
                    });
                    count[0] += total[0];
                    LockSupport.parkNanos(20_000_000);
                }
                System.out.println("rank " + rank + " counted " + (double) count[0] / loop.step() + " a step");
            }
        }
    }

    @Test
    void aMemberThatDiesIsReplacedAndTheJobEndsWell() throws Exception {
        // A starved member must not be left behind, as it would then miss the only step that ends the loop.
        String options = "-n 2 --elastic -Dtroupe.leave-behind-after=20s -J" + Launched.QUICK;
        try (Launched job = Launched.run(directory, options, Member.class.getName(), List.of())) {
            job.assertStatus(0);
            assertThat(job.out()).containsExactlyInAnyOrder("rank 1 counted 66.0 a step", "rank 2 counted 66.0 a step");
            assertThat(job.said()).containsExactly("troupe: rank 0 halted with status 9; rank 2 replaces it");
        }
        assertThat(Launched.leftovers(directory)).isEmpty();
    }
}
