package io.troupe.runtime.internal.link.artery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArteryLinkTest {
    private final End sender = new End();
    private final End receiver = new End();

    private byte[] payload;

    @BeforeEach
    void sendOneFrame() throws IOException {
        sender.link.claim(8);
        sender.link.commit();
        assertThat(sender.link.flush()).isFalse();
        payload = sender.sent.get(0);
        receiver.take(payload);
    }

    @Test
    void noTimerIsSetOnceAllIsAcknowledged() throws IOException {
        sender.take(receiver.sent.get(0));
        sender.timers.remove(0).run();

        assertThat(sender.link.flush()).isTrue();
        assertThat(sender.timers).isEmpty();
        assertThat(receiver.timers).isEmpty();
    }

    @Test
    void aClosedLinkStillAnswersAPeerThatMissedItsLastWords() throws IOException {
        receiver.link.close();
        receiver.sent.clear();

        receiver.link.onPacket(payload);
        sender.take(receiver.sent.get(0));

        assertThat(sender.link.flush()).isTrue();
        assertThatThrownBy(() -> sender.link.poll((offset, bytes) -> {}, false)).isInstanceOf(EOFException.class);
    }

    @Test
    void twoClosedLinksFallSilent() {
        sender.link.close();
        receiver.link.close();
        receiver.sent.clear();

        receiver.link.onPacket(sender.sent.get(sender.sent.size() - 1));

        assertThat(receiver.sent).isEmpty();
    }

    private static final class End implements ArteryLink.Carrier {
        final List<byte[]> sent = new ArrayList<>();
        final List<Runnable> timers = new ArrayList<>();
        final ArteryLink link = new ArteryLink(ArteryLimits.within(32 << 10, 64, 4096, Duration.ofMinutes(1)), this);

        void take(byte[] packet) throws IOException {
            link.onPacket(packet);
            assertThat(link.poll((offset, bytes) -> {}, false)).isTrue();
        }

        @Override
        public void send(byte[] packet) {
            sent.add(packet);
        }

        @Override
        public void wake() {}

        @Override
        public void schedule(long delayNanos, Runnable task) {
            timers.add(task);
        }
    }
}
