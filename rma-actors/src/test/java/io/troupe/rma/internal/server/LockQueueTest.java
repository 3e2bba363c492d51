package io.troupe.rma.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LockQueueTest {
    private final List<String> grants = new ArrayList<>();
    private final LockQueue lock = new LockQueue(
            (rank, ticket, abandonedBy) -> grants.add(rank + (abandonedBy < 0 ? "" : " after " + abandonedBy)));

    @Test
    void sharedHoldersDoNotOvertakeAWaitingExclusiveOne() {
        lock.request(0, false, 0);
        lock.request(1, true, 0);
        lock.request(2, false, 0);
        lock.request(3, false, 0);
        assertThat(lock.holders()).containsExactly(0);
        lock.release(0, true);
        assertThat(lock.holders()).containsExactly(1);
        lock.release(1, true);
        assertThat(grants).containsExactly("0", "1", "2", "3");
    }

    @Test
    void aWaiterThatLeavesUnblocksThoseBehindItAndIsNotReported() {
        lock.request(0, false, 0);
        lock.request(1, true, 0);
        lock.request(2, false, 0);
        lock.abandon(1);
        assertThat(grants).containsExactly("0", "2");
    }

    @Test
    void anAbandonmentIsReportedUntilAHolderHasUsedTheLock() {
        IntStream.range(0, 4).forEach(rank -> lock.request(rank, true, 0));
        lock.abandon(0);
        lock.release(1, false);
        lock.release(2, true);
        assertThat(grants).containsExactly("0", "1 after 0", "2 after 0", "3");
    }
}
