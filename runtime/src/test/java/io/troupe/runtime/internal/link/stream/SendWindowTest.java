package io.troupe.runtime.internal.link.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.troupe.runtime.internal.progress.Clock;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SendWindowTest {
    /** A sender that always fills its window, on a path of this many megabytes a second and this round trip. */
    @ParameterizedTest
    @CsvSource({"50, 6000", "50, 25000", "3125, 100", "3125, 2000", "1250, 8000"})
    void itCoversWhatThePathHoldsAndQueuesLittleMore(long megabytesPerSecond, long tripMicros) {
        SendWindow window = new SendWindow();
        long[] nanos = {0};
        Clock clock = new Clock() {
            @Override
            public long nanos() {
                return nanos[0];
            }

            @Override
            public void schedule(Duration delay, Runnable task) {}
        };
        for (int round = 0; round < 50; round++) {
            long inFlight = round == 0 ? 64 : window.bytes();
            window.onAsked(round, inFlight, clock);
            nanos[0] += Math.max(1000 * tripMicros, (long) Math.ceil(1000.0 * inFlight / megabytesPerSecond));
            window.onAcknowledged(round, clock);
        }

        long held = megabytesPerSecond * tripMicros;
        long inAMillisecond = 1000 * megabytesPerSecond;
        assertThat((long) window.askBytes())
                .isCloseTo(Math.max(256 << 10, Math.min(inAMillisecond, 2 << 20)), withinPercentage(5));
        assertThat((long) window.bytes())
                .isBetween(
                        held + window.askBytes(),
                        held + held / 4 + Math.max(SendWindow.MIN_BYTES, 2L * window.askBytes()));
    }
}
