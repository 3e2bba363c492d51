package io.troupe.runtime.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.protocol.Notice;
import io.troupe.runtime.internal.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A peer on a link whose room the test gives out. */
class SendQueueTest {
    private static final int CHUNK_BYTES = 1024;
    private static final Settings SETTINGS = Settings.from(ConfigFactory.defaultReference());

    private final MemoryBudget budget = new MemoryBudget(SETTINGS.memoryBudget());
    private final NarrowLink link = new NarrowLink();
    private final Peer peer = linked(new FlowLimits(CHUNK_BYTES, 1 << 20, 1 << 20, 100, true), link);

    @Test
    void aSmallMessagePassesThoseOfOtherChannelsButNotItsOwnOrANotice() {
        link.mostBytes = 100;
        send(1, CHUNK_BYTES);
        send(1, 8);
        send(2, 16);
        peer.tell(new Notice.Ping());
        send(3, 24);
        assertThat(link.sent).containsExactly("16 bytes on 2");

        link.mostBytes = Integer.MAX_VALUE;
        peer.push();

        assertThat(link.sent)
                .containsExactly("16 bytes on 2", "1024 bytes on 1", "8 bytes on 1", "notice", "24 bytes on 3");
    }

    @Test
    void aMessageWithinTheEagerLimitNeedsNoGrantEvenIfItTakesSeveralFrames() {
        Peer near = linked(new FlowLimits(4 * CHUNK_BYTES, 1 << 20, 1 << 20, 100, false), link);
        List<Transfer.Outcome> outcomes = new ArrayList<>();

        new Outgoing(near, 1, false, (transfer, outcome) -> outcomes.add(outcome))
                .start(near, (at, to, toAt, length) -> {}, 0, 4 * CHUNK_BYTES, null);
        IntStream.range(0, 4).forEach(pass -> near.push());

        assertThat(outcomes).containsExactly(Transfer.Outcome.DONE);
    }

    @Test
    void channelsTakeTurnsChunkByChunk() {
        send(1, 3 * CHUNK_BYTES);
        send(1, 2 * CHUNK_BYTES);
        send(2, 2 * CHUNK_BYTES);
        link.sent.clear();

        IntStream.range(0, 10).forEach(pass -> peer.push());

        assertThat(link.sent)
                .containsExactly(
                        "chunk of 0",
                        "chunk of 2",
                        "chunk of 0",
                        "chunk of 2",
                        "chunk of 0",
                        "chunk of 1",
                        "chunk of 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 64, 1023, 4095})
    void theCreditOfSeveralWorldsStaysWithinTheBudgetAndIsGivenBack(int peers) {
        peer.close();
        FlowLimits limits = FlowLimits.of(SETTINGS, 100, peers, true);
        List<Peer> all =
                Stream.generate(() -> linked(limits, link)).limit(3L * peers).toList();

        assertThat(budget.usedBytes()).isBetween(3L * peers * limits.firstCredit() + 1, budget.totalBytes());
        all.forEach(Peer::close);
        assertThat(budget.usedBytes()).isZero();
    }

    private void send(long context, int bytes) {
        new Outgoing(peer, context, false, (transfer, outcome) -> {})
                .start(peer, (at, to, toAt, length) -> {}, 0, bytes, null);
    }

    private Peer linked(FlowLimits limits, Link made) {
        Peer linked = new Peer(1, limits, budget, new FrameReceiverTest.Rank());
        linked.attach(made);
        return linked;
    }

    private static final class NarrowLink implements Link {
        final List<String> sent = new ArrayList<>();
        final ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int mostBytes = Integer.MAX_VALUE;

        @Override
        public int claim(int frameBytes) {
            return frameBytes > mostBytes ? FULL : 0;
        }

        @Override
        public void commit() {
            sent.add(
                    switch (frame.getInt(Frames.KIND)) {
                        case Frames.CHUNK -> "chunk of " + frame.getInt(Frames.ID);
                        case Frames.NOTICE -> "notice";
                        default -> frame.getLong(Frames.BYTES) + " bytes on " + frame.getLong(Frames.CONTEXT);
                    });
        }

        @Override
        public LinkKind kind() {
            return LinkKind.TCP;
        }

        @Override
        public int chunkBytes() {
            return CHUNK_BYTES;
        }

        @Override
        public ByteBuffer outbound() {
            return frame;
        }

        @Override
        public ByteBuffer inbound() {
            return frame;
        }

        @Override
        public boolean flush() {
            return true;
        }

        @Override
        public boolean poll(FrameHandler handler, boolean readSocket) {
            return false;
        }

        @Override
        public @Nullable SelectableChannel socket() {
            return null;
        }

        @Override
        public int prepareToSleep(boolean needsRoom) {
            return 0;
        }

        @Override
        public void awake() {}

        @Override
        public void close() {}
    }
}
