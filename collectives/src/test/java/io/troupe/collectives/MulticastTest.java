package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.internal.access.Internals;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.wire.Multicast;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Source;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MulticastTest {
    private static final int RANKS = 5;

    @ParameterizedTest
    @ValueSource(ints = {2000, 65536, 200_000})
    void aMessageForSeveralRanksOfAHostIsReadFromItsMemoryOnce(int bytes) {
        byte[] sent = new byte[bytes];
        new Random(bytes).nextBytes(sent);
        AtomicLong read = new AtomicLong();
        Source counting = (at, to, toAt, length) -> {
            read.addAndGet(length);
            View.copy(Internals.of(Data.of(sent)), at, to, toAt, length);
        };

        SharedCluster.run(RANKS, world -> {
            world.gather(Data.of(new int[RANKS], 0, world.rank() == 0 ? RANKS : 1), 0);
            if (world.rank() == 0) {
                Channel channel = world.handle.channel();
                channel.localRank().progress().execute(() -> sendToAll(channel, counting, bytes));
            } else {
                byte[] received = new byte[bytes];
                world.receive(Data.of(received), 0, 0);
                assertThat(received).isEqualTo(sent);
            }
            world.barrier();
        });

        assertThat(read).hasValue(bytes);
    }

    private static void sendToAll(Channel channel, Source source, int bytes) {
        Multicast multicast = new Multicast(0);
        for (int rank = 1; rank < RANKS; rank++) {
            Peer peer = channel.peers().get(rank);
            new Outgoing(peer, channel.context(), false, (transfer, outcome) -> {})
                    .start(peer, source, 0, bytes, multicast);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1025, 70_000, 3_000_000})
    void broadcastsFromEveryRootAtOnceArriveWhole(int bytes) {
        SharedCluster.run(RANKS, world -> {
            byte[][] blocks = new byte[RANKS][bytes];
            new Random(world.rank()).nextBytes(blocks[world.rank()]);

            Requests.awaitAll(IntStream.range(0, RANKS)
                    .mapToObj(root -> world.async().bcast(blocks[root], root))
                    .toList());

            for (int root = 0; root < RANKS; root++) {
                byte[] expected = new byte[bytes];
                new Random(root).nextBytes(expected);
                assertThat(Arrays.mismatch(blocks[root], expected)).isEqualTo(-1);
            }
        });
    }
}
