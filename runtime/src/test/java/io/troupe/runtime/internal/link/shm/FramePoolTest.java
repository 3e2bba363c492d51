package io.troupe.runtime.internal.link.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.link.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Rank 0 writes for several readers, all on one thread. Nobody sleeps, so the sockets are never used. */
class FramePoolTest {
    private static final int READERS = 12;
    private static final int CHUNK_BYTES = 32 << 10;

    private final List<Link> writers = new ArrayList<>();
    private final List<Link> readers = new ArrayList<>();

    @BeforeTry
    void link() throws IOException {
        int ranks = READERS + 1;
        OutboxLayout layout = OutboxLayout.among(ranks, new RingSize(8 * CHUNK_BYTES, CHUNK_BYTES));
        OutboxFile.Outbox root = outbox(layout, 0);
        FramePool pool = new FramePool(layout.poolBytes());
        for (int rank = 1; rank < ranks; rank++) {
            OutboxFile.Outbox other = outbox(layout, rank);
            writers.add(new ShmLink(new ShmLink.Pair(root, pool, other), SocketChannel.open(), report -> {}));
            readers.add(new ShmLink(
                    new ShmLink.Pair(other, new FramePool(layout.poolBytes()), root),
                    SocketChannel.open(),
                    report -> {}));
        }
    }

    @AfterTry
    void close() {
        writers.forEach(Link::close);
        readers.forEach(Link::close);
        writers.clear();
        readers.clear();
    }

    @Example
    void aSharedFrameLiesInOnePlaceForAllItsReaders() throws IOException {
        int at = writers.get(0).claim(CHUNK_BYTES);
        long frame = writers.get(0).commitShared();
        List<Integer> offsets = new ArrayList<>();

        for (int reader = 0; reader < READERS; reader++) {
            assertThat(reader == 0 || writers.get(reader).repeat(frame, CHUNK_BYTES))
                    .isTrue();
            readers.get(reader).poll((offset, bytes) -> offsets.add(offset), false);
        }

        assertThat(offsets).hasSize(READERS).containsOnly(at);
    }

    @Example
    void readersThatHaveStoppedDoNotStopAnother() throws IOException {
        for (Link stopped : writers.subList(1, READERS)) {
            while (stopped.claim(CHUNK_BYTES) != Link.FULL) {
                stopped.commit();
            }
        }
        Link live = writers.get(0);
        assertThat(live.claim(CHUNK_BYTES)).isEqualTo(Link.FULL);
        assertThat(live.prepareToSleep(true)).isEqualTo(Link.BUSY);

        assertThat(live.claim(Link.HEADER_BYTES + live.chunkBytes())).isNotEqualTo(Link.FULL);
        live.commit();
        assertThat(readers.get(0).poll((offset, bytes) -> {}, false)).isTrue();
    }

    @Example
    void smallFramesThatAreNeverReadLeaveTheRoomBetweenThemInUse() throws IOException {
        Link stopped = writers.get(1);
        Link live = writers.get(0);
        for (int frame = 0; frame < 13; frame++) {
            assertThat(stopped.claim(2000)).isNotEqualTo(Link.FULL);
            stopped.commit();
            assertThat(live.claim(CHUNK_BYTES / 2)).isNotEqualTo(Link.FULL);
            live.commit();
            while (readers.get(0).poll((offset, bytes) -> {}, false)) {}
        }

        assertThat(live.claim(CHUNK_BYTES)).isEqualTo(Link.FULL);
        assertThat(live.chunkBytes()).isBetween(CHUNK_BYTES / 2, CHUNK_BYTES - 1);
        assertThat(live.claim(Link.HEADER_BYTES + live.chunkBytes())).isNotEqualTo(Link.FULL);
    }

    @Property(tries = 30, seed = "1")
    void noFrameChangesBeforeItsLastReaderHasHadIt(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<ArrayDeque<byte[]>> unread =
                Stream.generate(ArrayDeque<byte[]>::new).limit(READERS).toList();
        List<Shared> shared = new ArrayList<>();
        int repeats = 0;
        for (int step = 0; step < 3000; step++) {
            int reader = random.nextInt(1 + random.nextInt(READERS));
            Link writer = writers.get(reader);
            int action = random.nextInt(5);
            if (action == 0) {
                byte[] frame = new byte[random.nextInt(writer.chunkBytes())];
                random.nextBytes(frame);
                int at = writer.claim(frame.length);
                if (at != Link.FULL) {
                    writer.outbound().put(at, frame);
                    shared.add(new Shared(writer.commitShared(), frame));
                    unread.get(reader).add(frame);
                }
            } else if (action == 1 && !shared.isEmpty()) {
                Shared earlier = shared.get(shared.size() - 1 - random.nextInt(Math.min(20, shared.size())));
                if (earlier.frame != Link.UNSHARED && writer.repeat(earlier.frame, earlier.bytes.length)) {
                    unread.get(reader).add(earlier.bytes);
                    repeats++;
                }
            } else {
                read(readers.get(reader), unread.get(reader));
            }
        }
        for (int reader = 0; reader < READERS; reader++) {
            while (read(readers.get(reader), unread.get(reader))) {}
            assertThat(unread.get(reader)).isEmpty();
        }
        assertThat(repeats).isPositive();
        assertThat(writers)
                .allSatisfy(writer -> assertThat(writer.claim(CHUNK_BYTES)).isNotEqualTo(Link.FULL));
    }

    @Example
    void aReferenceOutsideThePoolIsRefused() {
        OutboxLayout layout = OutboxLayout.among(READERS + 1, new RingSize(8 * CHUNK_BYTES, CHUNK_BYTES));
        writers.get(0).outbound().putLong(layout.ringOf(1), (long) layout.poolBytes() << Integer.SIZE | 2001);

        assertThatThrownBy(() -> readers.get(0).poll((offset, bytes) -> {}, false))
                .hasMessage("the shared ring holds a frame of 2000 bytes; the limit is 1024");
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Shared(long frame, byte[] bytes) {}

    private static boolean read(Link link, ArrayDeque<byte[]> expected) throws IOException {
        return link.poll(
                (at, bytes) ->
                        assertThat(link.inbound().slice(at, bytes)).isEqualTo(ByteBuffer.wrap(expected.remove())),
                false);
    }

    private static OutboxFile.Outbox outbox(OutboxLayout layout, int owner) {
        ByteBuffer memory =
                ByteBuffer.allocateDirect(layout.bytes() + 2 * Ring.LINE_BYTES).alignedSlice(Ring.LINE_BYTES);
        return new OutboxFile.Outbox(memory.order(ByteOrder.LITTLE_ENDIAN), layout, owner);
    }
}
