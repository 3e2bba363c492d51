package io.troupe.collectives;

import static io.troupe.collectives.Communicator.ANY_SOURCE;
import static io.troupe.collectives.Communicator.ANY_TAG;
import static io.troupe.collectives.Communicator.NO_RANK;
import static io.troupe.collectives.Failures.assertFails;
import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.troupe.datatypes.Data;
import io.troupe.runtime.TroupeException.Reason;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CommunicatorTest {
    private static int[] worldRanks(Communicator part, Communicator world) {
        int[] all = new int[part.size()];
        part.allgather(Data.of(new int[] {world.rank()}), Data.of(all));
        return all;
    }

    @Test
    void aDuplicateSeesNoneOfTheOriginalsMessages() {
        SharedCluster.run(2, world -> {
            try (Communicator copy = world.dupAsync().toCompletableFuture().get()) {
                int peer = 1 - world.rank();
                world.send(Data.of(new int[] {1}), peer, 0);
                int[] value = new int[1];
                copy.sendReceive(Data.of(new int[] {2}), peer, 0, Data.of(value), ANY_SOURCE, ANY_TAG);
                assertThat(value).containsExactly(2);
                assertThat(copy.group()).isEqualTo(world.group());
                world.receive(Data.of(value), peer, 0);
            }
        });
    }

    @Test
    void splitOrdersByKeyAndThenByRank() {
        SharedCluster.run(7, world -> {
            try (Communicator half = world.split(world.rank() % 2, world.rank() < 4 ? 1 : 0);
                    Communicator host = half.splitByHost()) {
                int[] expected = world.rank() % 2 == 0 ? new int[] {4, 6, 0, 2} : new int[] {5, 1, 3};
                assertThat(worldRanks(half, world)).isEqualTo(expected);
                assertThat(worldRanks(host, world)).isEqualTo(expected);
                assertThat(half.group().translate(half.rank(), world.group())).hasValue(world.rank());
            }
        });
    }

    @Test
    void aGroupBecomesACommunicatorWithOrWithoutTheOthersHelp() {
        SharedCluster.run(4, world -> {
            Group group = world.group().include(3, 0, 2);
            Optional<Communicator> created = world.create(group);
            assertThat(created.isPresent()).isEqualTo(world.rank() != 1);
            if (created.isPresent()) {
                assertThat(worldRanks(created.get(), world)).containsExactly(3, 0, 2);
                for (int again = 0; again < 2; again++) {
                    try (Communicator among = world.createAmong(group, 5)) {
                        assertThat(worldRanks(among, world)).containsExactly(3, 0, 2);
                    }
                }
            }
        });
    }

    @Test
    void groupsFollowMpisAlgebra() {
        SharedCluster.run(5, world -> {
            Group all = world.group();
            Group one = all.include(4, 1, 2);
            Group other = all.exclude(1, 3);
            assertThat(one.union(other)).isEqualTo(all.include(4, 1, 2, 0));
            assertThat(one.intersection(other)).isEqualTo(all.include(4, 2));
            assertThat(one.difference(other)).isEqualTo(all.include(1));
            assertThat(one.difference(all)).isEqualTo(Group.EMPTY);
            assertThat(one.translate(1, other)).isEmpty();
            assertThatIllegalArgumentException().isThrownBy(() -> all.include(1, 1));
            assertThatIllegalArgumentException().isThrownBy(() -> all.exclude(5));
        });
    }

    @Test
    void balancedGridsAreAsSquareAsTheyCanBe() {
        assertThat(Grid.balanced(12, 0, 0)).isEqualTo(Grid.of(4, 3));
        assertThat(Grid.balanced(72, 0, 0)).isEqualTo(Grid.of(9, 8));
        assertThat(Grid.balanced(7, 0, 0, 0)).isEqualTo(Grid.of(7, 1, 1));
        assertThat(Grid.balanced(6, 0, 3, 0)).isEqualTo(Grid.of(2, 3, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> Grid.balanced(7, 0, 3));
        assertThatIllegalArgumentException().isThrownBy(() -> Grid.balanced(6, 3, 1));
    }

    @Test
    void aGridShiftsExchangesAndSplitsIntoRows() {
        Grid grid = Grid.of(2, 3).periodic(false, true);
        assertThat(List.of(grid.shift(0, 0, -1), grid.shift(0, 0, 1), grid.shift(3, 1, -1)))
                .containsExactly(NO_RANK, 3, 5);
        SharedCluster.run(6, world -> {
            try (Communicator cart = world.cartesian(grid);
                    Communicator row = cart.subgrid(false, true)) {
                int[] around = {-1, -1, -1, -1};
                cart.neighborAllgather(Data.of(new int[] {cart.rank()}), Data.of(around));
                if (cart.rank() == 3) {
                    assertThat(around).containsExactly(0, -1, 5, 4);
                }
                int first = world.rank() / 3 * 3;
                assertThat(worldRanks(row, world)).containsExactly(first, first + 1, first + 2);
                assertThat(row.topology()).contains(Grid.of(3).periodic(true));
            }
        });
    }

    @Test
    void aGraphMayHaveRepeatedEdgesAndLoops() {
        SharedCluster.run(3, world -> {
            int own = world.rank();
            int next = (own + 1) % 3;
            int previous = (own + 2) % 3;
            try (Communicator graph =
                    world.graph(new Graph(List.of(previous, own, previous), List.of(next, next, own)))) {
                int[] received = new int[3];
                graph.neighborAlltoall(Data.of(new int[] {10 * own, 10 * own + 1, 10 * own + 2}), Data.of(received));
                assertThat(received).containsExactly(10 * previous, 10 * own + 2, 10 * previous + 1);
            }
            assertThatIllegalStateException().isThrownBy(() -> world.neighborAlltoall(Data.EMPTY, Data.EMPTY));
        });
    }

    @Test
    void differentGridsAreAMismatch() {
        SharedCluster.run(2, world -> {
            Grid grid = world.rank() == 0 ? Grid.of(1, 2) : Grid.of(2, 1);
            assertFails(Reason.MISMATCH, () -> world.cartesian(grid));
            assertStillUsable(world);
        });
    }
}
