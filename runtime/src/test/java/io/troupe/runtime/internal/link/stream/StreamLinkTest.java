package io.troupe.runtime.internal.link.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.ConnectionMonitor.Health;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.link.MemoryBudget;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Two links with no socket, thread or real clock between them. */
class StreamLinkTest {
    private static final int MEGABYTE = 1 << 20;

    @Property(tries = 150, seed = "1")
    void framesSurviveConnectionsThatBreakAtAnyByte(@ForAll long seed) throws IOException {
        LinkPair pair = new LinkPair(seed, 64, 16 * (4 + (int) (seed & 63)));
        int longestLife = 30 + pair.random.nextInt(2000);
        pair.lifetimes = () -> pair.random.nextInt(longestLife);
        pair.connect();

        pair.converse(60);

        assertThat(pair.connections).isGreaterThan(2);
    }

    @Property(tries = 100, seed = "2")
    void framesSurviveAMoveToPacketsThatAreLost(@ForAll long seed) throws IOException {
        LinkPair pair = new LinkPair(seed, 256, 64);
        pair.lifetimes = () -> pair.random.nextInt(1000);
        pair.directConnections = pair.random.nextInt(3);
        pair.lossChance = pair.random.nextDouble() / 3;
        pair.connect();

        pair.converse(100);

        assertThat(pair.ends).allMatch(end -> end.link.kind() == LinkKind.ARTERY);
    }

    @Example
    void aSilentConnectionIsReportedAndAnIdleOneIsNot() throws IOException {
        LinkPair pair = new LinkPair(1, 64, 64).connect();
        LinkPair.End end = pair.ends.get(0);
        for (int tick = 0; tick < 50; tick++) {
            pair.ends.forEach(each -> each.link.onTick());
            pair.settle();
        }
        assertThat(end.reports).isEmpty();

        IntStream.range(0, ConnectionMonitor.TICKS_OF_SILENCE).forEach(tick -> end.link.onTick());
        assertThat(end.reports).isEmpty();
        end.link.onTick();
        assertThat(end.reports).containsExactly(Health.SILENT);

        pair.ends.get(1).link.onTick();
        pair.settle();
        assertThat(end.reports).containsExactly(Health.SILENT, Health.ALIVE);
    }

    @Example
    void aSmallFrameHasRoomBehindAWindowOfLargeOnes() {
        Link link = new LinkPair(1, 127 << 10, 64).connect().ends.get(0).link;

        assertThat(fill(link)).isBetween(SendWindow.MIN_BYTES, SendWindow.MIN_BYTES + link.chunkBytes());
        assertThat(link.claim(100)).isNotEqualTo(Link.FULL);
    }

    @Example
    void theBufferGrowsWithinTheBudgetAndGivesItBackWhenIdle() throws IOException {
        LinkPair pair = new LinkPair(1, 64 << 10, 64).connect();
        Link link = pair.ends.get(0).link;
        pair.budget.take((int) pair.budget.totalBytes() - MEGABYTE / 2);
        long before = pair.budget.usedBytes();

        assertThat(fill(link)).isBetween(MEGABYTE / 4, MEGABYTE / 2);
        assertThat(pair.budget.usedBytes()).isGreaterThan(before).isLessThanOrEqualTo(pair.budget.totalBytes());

        link.isDelivered();
        pair.settle();
        IntStream.range(0, 10).forEach(tick -> link.onTick());
        assertThat(pair.budget.usedBytes()).isEqualTo(before);
    }

    @Example
    void anIdleArteryLinkHasNoTimerAndOneThatIsIgnoredBreaks() throws IOException {
        LinkPair pair = new LinkPair(1, 64, 64);
        pair.directConnections = 0;
        pair.connect().converse(3);
        pair.settle();
        assertThat(pair.timers).isEmpty();

        pair.lossChance = 1;
        fill(pair.ends.get(0).link);

        assertThatThrownBy(pair::settle)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("troupe.artery.ack-timeout");
    }

    @Example
    void aClosedArteryLinkStillAnswersAPeerThatMissedItsEnd() throws IOException {
        LinkPair pair = new LinkPair(1, 64, 64);
        pair.directConnections = 0;
        pair.connect().settle();
        pair.lossChance = 1;
        pair.ends.get(1).link.close();
        pair.lossChance = 0;
        Link left = pair.ends.get(0).link;

        fill(left);

        assertThatThrownBy(() -> left.poll((at, bytes) -> {}, false)).isInstanceOf(EOFException.class);
    }

    @Property(tries = 300, seed = "3")
    void aDamagedStreamYieldsFramesThatHaveArrivedOrACleanError(@ForAll long seed) {
        Random random = new Random(seed);
        FrameReader reader = new FrameReader(64, prefix -> {});
        try {
            for (int word = 0; word < 256; word++) {
                reader.room()
                        .putLong(Long.reverseBytes(
                                random.nextInt(30) == 0 ? random.nextLong() : random.nextInt(-1, 300)));
                reader.deliver((offset, bytes) -> assertThat(offset + bytes)
                        .isBetween(offset, reader.room().position()));
            }
        } catch (IOException e) {
            assertThat(e).isInstanceOf(ProtocolException.class).hasMessageContaining("the limit is 4194352");
        }
    }

    @Example
    void aPeerCannotAcknowledgeWhatWasNeverSent() {
        ResumableStream stream = new ResumableStream(64, new MemoryBudget(0), new LinkPair(1, 64, 64));

        assertThatThrownBy(() -> stream.acknowledge(8))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("8 bytes of 0");
    }

    /** Returns how many bytes of the largest frames the link takes. */
    private static int fill(Link link) {
        int bytes = 0;
        for (; link.claim(link.chunkBytes()) != Link.FULL; bytes += link.chunkBytes()) {
            link.commit();
        }
        return bytes;
    }
}
