package io.troupe.rma;

import static io.troupe.rma.Fixtures.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Status;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** The examples of docs/windows.md. */
class ExamplesTest {
    @Test
    void ranksDrawTicketsFromACounter() {
        CLUSTER.run(3, world -> {
            long[] counter = new long[world.rank() == 0 ? 1 : 0];
            long ticket;
            try (Window window = Window.create(world, Data.of(counter))) {
                window.lockAll();
                ticket = window.fetchAndAdd(0, 0, 1); // rank 0, displacement 0, plus 1
                window.unlockAll();
                window.free();
            }
            long[] tickets = new long[3];
            world.allgather(Data.of(new long[] {ticket}), Data.of(tickets));
            assertThat(tickets).containsExactlyInAnyOrder(0, 1, 2);
        });
    }

    @Test
    void aRowIsAddedToAColumn() {
        CLUSTER.run(2, world -> {
            double[] matrix = new double[9];
            double[] row = {1, 2, 3};
            int next = 1 - world.rank();
            try (Window window = Window.create(world, Data.of(matrix))) {
                Datatype column = Datatype.vector(3, 1, 3, Datatype.DOUBLE);
                window.fence();
                window.accumulate(Data.of(row), Target.at(next, 2, 1, column), Op.SUM);
                window.fence();
            }
            assertThat(matrix).containsExactly(0, 0, 1, 0, 0, 2, 0, 0, 3);
        });
    }

    @Test
    void aWindowIsMadeUsedAndFreedWithoutBlocking() {
        CLUSTER.run(3, world -> {
            long[] total = new long[1];
            Data share = Data.of(new long[] {world.rank() + 1});
            CompletionStage<Status> done = Window.createAsync(world, Data.of(total))
                    .thenCompose(window -> window.async()
                            .lock(0, LockType.SHARED)
                            .thenCompose(abandonedBy -> {
                                window.async().accumulate(share, Target.at(0, 0), Op.SUM);
                                return window.async().unlock(0).toCompletionStage();
                            })
                            .thenCompose(unlocked -> window.async().free().toCompletionStage()));
            done.toCompletableFuture().get();
            assertThat(total).containsExactly(world.rank() == 0 ? 6 : 0);
        });
    }
}
