package io.troupe.pekko;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.collectives.LocalCluster;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.rma.Window;
import java.util.List;
import org.apache.pekko.actor.typed.ActorSystem;
import org.junit.jupiter.api.Test;

class PekkoBuildTest {
    @Test
    void collectivesObjectsAndWindowsRunOnAPekkoCluster() {
        try (LocalCluster cluster = LocalCluster.start(2)) {
            ActorSystem<?> system = cluster.system(0);
            assertThat(system.address().protocol()).isEqualTo("pekko");
            assertThat(system.settings().config().hasPath("akka")).isFalse();
            cluster.run(2, world -> {
                int[] sum = {world.rank() + 1};
                world.allreduce(sum, Op.SUM);
                assertThat(sum).containsExactly(3);
                assertThat(world.objects().allgather("r" + world.rank())).isEqualTo(List.of("r0", "r1"));
                long[] counter = new long[1];
                try (Window window = Window.create(world, Data.of(counter))) {
                    window.lockAll();
                    window.fetchAndAdd(0, 0, 1);
                    window.unlockAll();
                    window.free();
                }
                assertThat(counter[0]).isEqualTo(world.rank() == 0 ? 2 : 0);
            });
        }
    }

    @Test
    void noAkkaIsOnTheClassPath() {
        assertThat(getClass().getResource("/akka/actor/ActorSystem.class")).isNull();
    }
}
