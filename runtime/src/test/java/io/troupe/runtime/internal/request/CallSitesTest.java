package io.troupe.runtime.internal.request;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.progress.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallSitesTest {
    private long nanos = -5;

    private final CallSites sites = new CallSites(new Clock() {
        @Override
        public long nanos() {
            return nanos;
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            throw new UnsupportedOperationException();
        }
    });

    private long exactOf(int calls) {
        return IntStream.range(0, calls).filter(call -> sites.here(1).exact()).count();
    }

    @Test
    void aHotLoopGetsABurstOfTracesAndThenOneAMillisecond() {
        assertThat(exactOf(1000)).isEqualTo(32);
        nanos += TimeUnit.MILLISECONDS.toNanos(3);
        assertThat(exactOf(1000)).isEqualTo(3);
        nanos += TimeUnit.HOURS.toNanos(1);
        assertThat(exactOf(1000)).isEqualTo(32);
    }

    @Test
    void aHotLoopSharesItsLatestTraceAndLeavesOtherCallsTheirOwn() {
        exactOf(31);
        CallSite latest = sites.here(1);

        assertThat(sites.here(1)).isEqualTo(new CallSite(latest.stack(), false));
        assertThat(sites.here(2).exact()).isTrue();
    }
}
