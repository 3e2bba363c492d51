package io.troupe.collectives;

import static io.troupe.collectives.Failures.assertStillUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.datatypes.Data;
import io.troupe.runtime.Request;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnreadableMemoryTest {
    @ParameterizedTest
    @ValueSource(ints = {8, 1 << 20})
    void aSendThatCannotReadItsDataFailsAloneAndConvictsNobody(int bytes) {
        SharedCluster.run(2, world -> {
            if (world.rank() == 0) {
                assertThat(sendFromUnreadableMemory(world, bytes).join()).isEqualTo(Transfer.Outcome.FAULT);
                assertStillUsable(world);
                return;
            }
            Request receive = world.async().receive(Data.of(new byte[bytes]), 0, 0);
            assertStillUsable(world);
            receive.cancel();
            CompletionStage<Boolean> tookNothing =
                    receive.toCompletionStage().handle((status, failure) -> failure != null || status.cancelled());
            assertThat(Joins.resultOf(tookNothing)).isTrue();
        });
    }

    /** Java 17 has no buffer that throws on demand, so the message is made below the public API. */
    private static CompletableFuture<Transfer.Outcome> sendFromUnreadableMemory(Communicator world, int bytes) {
        Channel channel = world.handle.channel();
        CompletableFuture<Transfer.Outcome> ended = new CompletableFuture<>();
        Source unreadable = (at, to, toAt, length) -> {
            if (at + length > bytes / 2) {
                throw new InternalError("a fault occurred in a memory access");
            }
        };

        channel.localRank().progress().execute(() -> {
            Peer peer = channel.peers().get(1);
            new Outgoing(peer, channel.context(), false, (transfer, outcome) -> ended.complete(outcome))
                    .start(peer, unreadable, 0, bytes, null);
        });
        return ended;
    }
}
