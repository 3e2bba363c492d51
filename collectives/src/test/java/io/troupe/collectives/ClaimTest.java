package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertFails;

import io.troupe.datatypes.Data;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException.Reason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ClaimTest {
    @Test
    void closingFailsTheSenderOfAMessageThatWasClaimedButNotReceived() {
        SharedCluster.run(2, world -> {
            try (Communicator own = world.dup()) {
                if (world.rank() == 0) {
                    Request send = own.async().sendSynchronously(Data.EMPTY, 1, 0);
                    assertFails(Reason.RANK_LEFT, () -> send.await(Duration.ofSeconds(5)));
                } else {
                    own.claim(0, 0);
                }
            }
            world.barrier();
        });
    }
}
