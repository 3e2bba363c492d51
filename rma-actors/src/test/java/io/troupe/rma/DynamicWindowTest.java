package io.troupe.rma;

import static io.troupe.rma.Fixtures.CLUSTER;
import static io.troupe.rma.Fixtures.assertFails;
import static io.troupe.rma.Fixtures.assertMisplaced;
import static io.troupe.rma.Fixtures.ints;
import static io.troupe.rma.Fixtures.onWindow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.Request;
import io.troupe.runtime.TroupeException.Reason;
import org.junit.jupiter.api.Test;

class DynamicWindowTest {
    @Test
    void aRangeErrorSurfacesOnceAtTheNextFlushAndSparesItsNeighbours() {
        CLUSTER.run(2, world -> {
            int[] cells = {1, 2, 3};
            int other = 1 - world.rank();
            try (Window window = Window.dynamic(world)) {
                window.attach(Data.of(new byte[100 * world.rank()]));
                long[] addresses = new long[2];
                world.allgather(Data.of(new long[] {window.attach(Data.of(cells))}), Data.of(addresses));
                long base = addresses[other];
                int[] got = {-1, -1};

                window.lock(other, LockType.SHARED);
                window.put(ints(8, 8), Target.at(other, base + 8));
                window.get(Data.of(got, 0, 1), Target.at(other, base - 4));
                window.fetchAndOp(ints(10), Data.of(got, 1, 1), Target.at(other, base + 4), Op.SUM);
                assertFails(Reason.OUT_OF_RANGE, () -> window.flush(other))
                        .hasMessageContaining("needs 8 bytes from address " + (base + 8));
                assertThat(got).containsExactly(-1, 2);

                Request tooLong = window.async().put(Data.of(new int[100_000]), Target.at(other, base));
                assertFails(Reason.OUT_OF_RANGE, tooLong::await);
                assertFails(Reason.MISMATCH, window.async().put(Data.of(new float[1]), Target.at(other, base))::await);
                window.unlock(other);
                window.free();
                assertThat(cells).containsExactly(1, 12, 3);
            }
        });
    }

    @Test
    void detachedMemoryIsOutOfRangeAndTheFenceStillCounts() {
        CLUSTER.run(2, world -> {
            int[] cells = {1};
            try (Window window = Window.dynamic(world)) {
                long stale = window.attach(Data.of(cells));
                window.detach(stale);
                long fresh = window.attach(Data.of(cells));
                assertThatIllegalArgumentException().isThrownBy(() -> window.detach(stale));
                window.fence();
                if (world.rank() == 0) {
                    window.accumulate(ints(10), Target.at(1, stale), Op.SUM);
                    assertFails(Reason.OUT_OF_RANGE, window::fence);
                    window.accumulate(ints(100), Target.at(1, fresh), Op.SUM);
                } else {
                    window.fence();
                }
                window.fence();
                assertThat(cells).containsExactly(1 + 100 * world.rank());
            }
        });
    }

    @Test
    void otherWindowsAttachNothing() {
        onWindow(1, new int[1], (world, window, cells) -> {
            assertMisplaced(() -> window.attach(ints(1))).hasMessageContaining("dynamic");
            assertMisplaced(window::buffer);
        });
    }
}
