package io.troupe.collectives;

import static io.troupe.datatypes.Datatype.LONG;
import static io.troupe.datatypes.Op.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Op;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call must do to a concatenation what it does to one array with the same elements. */
class ConcatenatedDataTest {
    private static final int RANKS = 3;

    private interface Call {
        Object on(Operations<?> calls, Data send, Data receive, int rank);
    }

    private static Data first(Data whole) {
        return thirds(whole).get(0);
    }

    private static List<Data> thirds(Data whole) {
        long third = whole.count() / RANKS;
        return whole.blocks(new long[] {third, third, third});
    }

    private static final List<Call> CALLS = List.of(
            (calls, send, receive, rank) -> calls.bcast(receive, 1),
            (calls, send, receive, rank) -> calls.gather(first(send), receive, 2),
            (calls, send, receive, rank) -> calls.gatherv(first(send), thirds(receive), 0),
            (calls, send, receive, rank) -> calls.scatter(send, first(receive), 1),
            (calls, send, receive, rank) -> calls.scatterv(thirds(send), first(receive), 2),
            (calls, send, receive, rank) -> calls.allgather(receive),
            (calls, send, receive, rank) -> calls.allgatherv(first(send), thirds(receive)),
            (calls, send, receive, rank) -> calls.alltoall(receive),
            (calls, send, receive, rank) -> calls.alltoallv(thirds(send), thirds(receive)),
            (calls, send, receive, rank) -> calls.reduce(send, receive, SUM, 1),
            (calls, send, receive, rank) -> calls.allreduce(send, receive, SUM),
            (calls, send, receive, rank) -> calls.allreduce(receive, Op.ofLongs((left, right) -> left)),
            (calls, send, receive, rank) -> calls.reduceScatterBlock(send, first(receive), SUM),
            (calls, send, receive, rank) -> calls.scan(receive, SUM),
            (calls, send, receive, rank) -> calls.exscan(send, receive, SUM),
            (calls, send, receive, rank) ->
                    calls.sendReceive(send, (rank + 1) % RANKS, 0, receive, (rank + 2) % RANKS, 0));

    /** A copy of the values, cut at random into arrays, direct buffers, arrays with gaps and empty parts. */
    private static Data scattered(long[] values, Random random) {
        List<Data> parts = new ArrayList<>();
        for (int left = values.length; left > 0; ) {
            int count = Math.min(left, random.nextInt(values.length / 3));
            parts.add(
                    switch (random.nextInt(3)) {
                        case 0 -> Data.of(new long[count]);
                        case 1 -> Data.of(ByteBuffer.allocateDirect(8 * count).asLongBuffer());
                        default -> Data.of(new long[2 * count], 0, 1, Datatype.vector(count, 1, 2, LONG));
                    });
            left -= count;
        }
        Data all = Data.concat(parts);
        all.unpack(Data.of(values), 0);
        return all;
    }

    @ParameterizedTest
    @ValueSource(ints = {12, 60_000})
    void everyCallInEveryForm(int count) {
        SharedCluster.run(RANKS, world -> {
            int rank = world.rank();
            Random random = new Random(rank);
            for (Call call : CALLS) {
                long[] sent = random.longs(count).toArray();
                long[] before = random.longs(count).toArray();
                Data expected = Data.of(before.clone());
                call.on(world, Data.of(sent), expected, rank);
                Form.each(form -> {
                    Data send = scattered(sent, random);
                    Data receive = scattered(before, random);
                    form.run(world, calls -> call.on(calls, send, receive, rank));
                    assertThat(Arrays.mismatch(receive.pack(), expected.pack()))
                            .as("call %d, %s", CALLS.indexOf(call), form)
                            .isEqualTo(-1);
                });
            }
        });
    }

    @Test
    @EnabledForJreRange(minVersion = 22)
    void aSegmentIsData() {
        SharedCluster.run(RANKS, world -> {
            FloatBuffer weights = ByteBuffer.allocateDirect(8)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer()
                    .put(0, new float[] {1, 2});
            Object model = Class.forName("java.lang.foreign.MemorySegment")
                    .getMethod("ofBuffer", Buffer.class)
                    .invoke(null, weights);
            world.allreduce(Data.ofSegment(model, Datatype.FLOAT), Op.SUM);
            assertThat(weights).isEqualTo(FloatBuffer.wrap(new float[] {3, 6}));
        });
    }

    @Test
    void theManualsExample() {
        SharedCluster.run(RANKS, world -> {
            float[] weights = {1, 2, 3};
            float[] biases = {4};
            Data gradients = Data.concat(List.of(Data.of(weights), Data.of(biases)));
            world.allreduce(gradients, Op.SUM);
            assertThat(weights).containsExactly(3, 6, 9);
            assertThat(biases).containsExactly(12);
        });
    }
}
