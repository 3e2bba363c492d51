package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What every kind of link must do. A subclass names the kind. */
abstract class LinkContract extends Nodes {
    private static final String TINY = "shm.ring-size = 1KiB, tcp.chunk-size = 64, artery.window = 16KiB";

    private final LinkKind kind;

    LinkContract(LinkKind kind) {
        this.kind = kind;
    }

    Security security() {
        return Security.NONE;
    }

    @Test
    void framesCrossBothWaysThroughTinyBuffers() throws Exception {
        converse(linked(TINY), kind == LinkKind.ARTERY ? 200 : 5000);
    }

    @Test
    void framesCrossBothWaysThroughTheDefaultBuffers() throws Exception {
        converse(linked(""), 60);
    }

    @Test
    void aSleepingWriterIsWokenByRoom() throws Exception {
        Pair pair = linked("");
        Link link = pair.zero().link();
        int frames = 0;
        while (link.claim(link.chunkBytes()) != Link.FULL) {
            link.commit();
            frames++;
        }
        int[] left = {frames};
        Future<?> reader = inBackground(() -> {
            pair.zero().hasSlept.join();
            while (left[0] > 0) {
                pair.one().link().poll((offset, bytes) -> left[0]--, pair.one().sleep(false));
            }
        });

        while (link.claim(link.chunkBytes()) == Link.FULL || !link.flush()) {
            link.poll((offset, bytes) -> {}, pair.zero().sleep(true));
        }

        // A socket's buffer may have grown, so that the writer never needed to sleep.
        pair.zero().hasSlept.complete(null);
        reader.get();
        assertThat(left[0]).isZero();
    }

    @Test
    void whatWasDeliveredArrivesBeforeTheEndEvenIfThePeerKeepsWriting() throws Exception {
        Pair pair = linked("");
        Link reader = pair.one().link();
        Link writer = pair.zero().link();
        Future<?> closed = inBackground(() -> {
            for (int frame = 0; frame < 50; frame++) {
                while (writer.claim(writer.chunkBytes()) == Link.FULL) {
                    writer.poll((offset, bytes) -> {}, pair.zero().sleep(true));
                }
                writer.commit();
            }
            while (!writer.isDelivered()) {
                writer.poll((offset, bytes) -> {}, pair.zero().sleep(false));
            }
            pair.zero().close();
        });
        int[] frames = {0};
        Link.FrameHandler answer = (offset, bytes) -> {
            frames[0]++;
            if (reader.claim(8) != Link.FULL) {
                reader.commit();
                reader.flush();
            }
        };

        assertThatThrownBy(() -> {
                    while (true) {
                        reader.poll(answer, pair.one().sleep(false));
                    }
                })
                .isInstanceOf(EOFException.class);

        closed.get();
        assertThat(frames[0]).isEqualTo(50);
    }

    @Test
    void anInterruptedThreadDoesNotCloseIt() throws Exception {
        Pair pair = linked(TINY);
        Future<?> other = inBackground(() -> pair.one().exchange(30, 30));

        Thread.currentThread().interrupt();
        pair.zero().exchange(30, 30);

        assertThat(Thread.interrupted()).isTrue();
        other.get();
    }

    @Test
    void aFrameOverTheLimitIsRefused() throws IOException {
        Link link = linked("").zero().link();
        int limit = Link.HEADER_BYTES + link.chunkBytes();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> link.claim(limit + 1))
                .withMessageContaining("the limit is " + limit);
    }

    private Pair linked(String keys) throws IOException {
        String all = keys + "\n link = " + kind.name().toLowerCase(Locale.ROOT);
        Pair pair = pair(node(all, security()), node(all, security()));
        pair.zero().dial();
        Link link = pair.one().dial().link();
        assertThat(link.kind()).isEqualTo(kind);
        assertThat(link.chunkBytes()).isEqualTo(pair.zero().link().chunkBytes());
        assertThat(link.outbound().order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        assertThat(link.inbound().order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        return pair;
    }
}
