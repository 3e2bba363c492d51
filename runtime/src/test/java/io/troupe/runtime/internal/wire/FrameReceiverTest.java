package io.troupe.runtime.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.protocol.Notice;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FrameReceiverTest {
    private static final int CREDIT = 4096;

    /** Receives every other message, checking where it is written, and holds the rest. */
    static final class Rank implements Peer.Listener {
        final Peer peer = new Peer(1, new FlowLimits(256, CREDIT, CREDIT, 4, true), new MemoryBudget(0), this);
        final List<Envelope> held = new ArrayList<>();
        final ByteBuffer frame = ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN);
        boolean receives;

        void feed(int kind, int id, long bytes, int frameBytes) throws ProtocolException {
            frame.putInt(Frames.KIND, kind).putInt(Frames.ID, id).putLong(Frames.BYTES, bytes);
            peer.receiver().onFrame(frame, View.ofBytes(frame), 0, frameBytes);
        }

        @Override
        public void onEnvelope(Envelope envelope) {
            assertThat(envelope.bytes()).isNotNegative();
            receives = !receives;
            if (receives) {
                Sink sink = (at, from, fromAt, bytes) -> assertThat(at + bytes).isBetween(0L, envelope.bytes());
                envelope.deliver(new Incoming(peer, (transfer, outcome) -> {}).expect(peer, sink, 0, envelope.bytes()));
            } else {
                envelope.retain();
                held.add(envelope);
            }
        }

        @Override
        public void onNotice(Peer from, Notice notice) {
            assertThat(from).isSameAs(peer);
        }

        @Override
        public void onFirstUse(Peer used) {}

        @Override
        public void onLinkFailed(Peer broken, LinkFailure failure) {}

        @Override
        public void onFailure(Throwable thrown) {
            throw new AssertionError(thrown);
        }

        @Override
        public View allocate(long bytes) {
            return View.scratch(Element.BYTE, bytes);
        }
    }

    @Property(seed = "1", tries = 300)
    void damagedFramesAreRefusedOrHarmless(@ForAll long seed) {
        Random random = new Random(seed);
        Rank rank = new Rank();
        for (int i = 0; i < 100; i++) {
            random.nextBytes(rank.frame.array());
            int id = random.nextInt(8) == 0 ? random.nextInt() : random.nextInt(4);
            long bytes = random.nextInt(8) == 0 ? random.nextLong() : random.nextInt(600);
            try {
                rank.feed(random.nextInt(12), id, bytes, random.nextInt(513));
            } catch (ProtocolException refused) {
                assertThat(refused).hasMessageMatching(".*\\d.*");
            }
        }
    }

    @Test
    void aPeerCannotMakeThisRankHoldMoreThanItsCredit() {
        Rank rank = new Rank();
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100; i++) {
                        rank.feed(Frames.EAGER, 0, 0, Frames.HEADER_BYTES + 256);
                    }
                })
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("credit of 4096");
        assertThat(rank.held.stream().mapToLong(Envelope::bytes).sum()).isBetween(1L, (long) CREDIT);
    }
}
