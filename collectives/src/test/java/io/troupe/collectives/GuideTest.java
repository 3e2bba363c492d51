package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.runtime.Request;
import io.troupe.runtime.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The examples of docs/guide.md. */
class GuideTest {
    @Test
    void inPlaceAndOutOfPlace() {
        SharedCluster.run(3, world -> {
            double[] gradient = {world.rank(), 1};
            world.allreduce(gradient, Op.SUM);

            int[] ranks = new int[world.size()];
            world.allgather(Data.of(new int[] {world.rank()}), Data.of(ranks));

            assertThat(gradient).containsExactly(3, 3);
            assertThat(ranks).containsExactly(0, 1, 2);
        });
    }

    @Test
    void exactSums() {
        SharedCluster.run(2, world -> {
            double[] values = {world.rank() == 0 ? 3 : 4};

            double total = world.exactSum(values);

            ExactSum squares = new ExactSum();
            for (double value : values) {
                squares.add(value * value);
            }
            double norm = Math.sqrt(world.exactSum(squares));

            assertThat(total).isEqualTo(7);
            assertThat(norm).isEqualTo(5);
        });
    }

    @Test
    void layoutsAndBlocks() {
        SharedCluster.run(2, world -> {
            double[] matrix = IntStream.range(0, 12).asDoubleStream().toArray();

            Datatype column = Datatype.vector(3, 1, 4, Datatype.DOUBLE); // of a 3 x 4 matrix
            double[] columns = new double[3 * world.size()];
            world.gather(Data.of(matrix, world.rank(), 1, column), Data.of(columns), 0);

            int[] all = new int[3];
            List<Data> blocks = Data.of(all).blocks(new long[] {1, 2}); // rank 0 gives one int, rank 1 two
            int[] mine = world.rank() == 0 ? new int[] {7} : new int[] {8, 9};
            world.allgatherv(Data.of(mine), blocks);

            int[][] each = world.allgatherv(mine);
            assertThat(each).isEqualTo(new int[][] {{7}, {8, 9}});

            assertThat(columns).isEqualTo(world.rank() == 0 ? new double[] {0, 4, 8, 1, 5, 9} : new double[6]);
            assertThat(all).containsExactly(7, 8, 9);
        });
    }

    @Test
    void threeForms() {
        SharedCluster.run(2, world -> {
            long[] count = {1};

            world.allreduce(count, Op.SUM);

            Request pending = world.async().allreduce(count, Op.SUM);
            pending.await(); // or test(), await(timeout), toCompletionStage()

            try (PersistentRequest sum = world.persistent().allreduce(count, Op.SUM)) {
                for (int step = 0; step < 3; step++) {
                    sum.start().await();
                }
            }

            assertThat(count).containsExactly(32);
        });
    }

    @Test
    void messages() {
        SharedCluster.run(2, world -> {
            if (world.rank() == 1) {
                world.send(Data.of(new double[] {2.5, 3.5}), 0, 7);
            } else {
                Message message = world.claim(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                Status status = message.status();
                double[] values = new double[(int) status.count(Datatype.DOUBLE).orElseThrow()];
                message.receive(Data.of(values));
                assertThat(values).containsExactly(2.5, 3.5);
            }
        });
    }

    @Test
    void topologies() {
        SharedCluster.run(4, world -> {
            Grid torus = Grid.balanced(world.size(), 0, 0).periodic(true, true);
            int[] neighbours = new int[4]; // up, down, left, right
            try (Communicator cart = world.cartesian(torus)) {
                cart.neighborAllgather(Data.of(new int[] {cart.rank()}), Data.of(neighbours));
            }

            int vertical = world.rank() ^ 2;
            int horizontal = world.rank() ^ 1;
            assertThat(neighbours).containsExactly(vertical, vertical, horizontal, horizontal);
        });
    }
}
