package io.troupe.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import io.micrometer.core.instrument.search.MeterNotFoundException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.troupe.collectives.internal.access.Communicators;
import io.troupe.collectives.metrics.TroupeMetrics;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    private static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .ignoreException(MeterNotFoundException.class)
                .untilAsserted(assertion);
    }

    private double counted(String name, String... tags) {
        return registry.find(name).tags(tags).functionCounters().stream()
                .mapToDouble(FunctionCounter::count)
                .sum();
    }

    private double gauged(String name, String... tags) {
        return registry.find(name).tags(tags).gauges().stream()
                .mapToDouble(Gauge::value)
                .sum();
    }

    private double calls(String... tags) {
        return registry.find("troupe.calls").tags(tags).functionTimers().stream()
                .mapToDouble(FunctionTimer::count)
                .sum();
    }

    @Test
    void callsAreCountedByKindAndTheMetersGoWithTheWorld() {
        SharedCluster.run(2, world -> {
            new TroupeMetrics(world).bindTo(registry);
            String rank = Integer.toString(world.rank());
            try (Communicator copy = world.dup()) {
                world.allreduce(new int[100], Op.SUM);
                copy.allreduce(new int[150], Op.SUM);
                assertThatIllegalArgumentException().isThrownBy(() -> copy.bcast(new int[1], 9));
            }
            eventually(() -> {
                assertThat(calls("world", world.name(), "rank", rank, "call", "allreduce"))
                        .isEqualTo(2);
                assertThat(calls("rank", rank, "outcome", "failure")).isEqualTo(1);
                assertThat(counted("troupe.calls.size", "rank", rank, "call", "allreduce"))
                        .isEqualTo(1000);
                assertThat(counted("troupe.links.received", "rank", rank)).isGreaterThan(1000);
                assertThat(gauged("troupe.links", "rank", rank)).isEqualTo(1);
            });
            FunctionTimer timer = registry.get("troupe.calls")
                    .tags("rank", rank, "call", "allreduce")
                    .functionTimer();
            assertThat(timer.totalTime(TimeUnit.NANOSECONDS)).isPositive();
            world.barrier();
        });
        eventually(() -> assertThat(registry.getMeters()).isEmpty());
    }

    @Test
    void eachCallsTimeFallsInAHistogram() {
        SharedCluster.run(1, world -> {
            new TroupeMetrics(world).bindTo(registry);
            for (int call = 0; call < 100; call++) {
                world.barrier();
            }
            eventually(() -> {
                HistogramSnapshot times = registry.get("troupe.calls.latency")
                        .tags("call", "barrier", "outcome", "success")
                        .timer()
                        .takeSnapshot();
                CountAtBucket[] buckets = times.histogramCounts();
                assertThat(buckets).hasSize(24);
                assertThat(buckets[0].bucket(TimeUnit.MICROSECONDS)).isEqualTo(1);
                assertThat(buckets[23].count()).isEqualTo(100);
                assertThat(times.total(TimeUnit.NANOSECONDS))
                        .isEqualTo(registry.get("troupe.calls").functionTimer().totalTime(TimeUnit.NANOSECONDS));
            });
        });
        eventually(() -> assertThat(registry.getMeters()).isEmpty());
    }

    /** Every other rank waits for rank 3 itself, so its lead grows until it shows. */
    @Test
    void aStragglerShowsWhileTheOthersAreStillWaiting() {
        SharedCluster.run(4, world -> {
            world.allreduce(new int[1], Op.SUM);
            new TroupeMetrics(world).bindTo(registry);
            if (world.rank() == 3) {
                eventually(() -> {
                    double forStraggler = counted("troupe.peer.wait", "peer", "3");
                    for (String punctual : new String[] {"0", "1", "2"}) {
                        assertThat(forStraggler).isGreaterThan(counted("troupe.peer.wait", "peer", punctual) + 0.3);
                        assertThat(counted("troupe.peer.wait", "rank", punctual))
                                .isPositive();
                    }
                });
                assertThat(counted("troupe.peer.wait", "rank", "3")).isZero();
            }
            world.allreduce(new int[1], Op.SUM);
        });
    }

    @Test
    void queuesShowOnBothSides() {
        SharedCluster.run(2, world -> {
            new TroupeMetrics(world).bindTo(registry);
            Data large = Data.of(new byte[1 << 20]);
            if (world.rank() == 0) {
                world.send(large, 1, 0);
            } else {
                awaitQueues(1);
                world.receive(large, 0, 0);
                awaitQueues(0);
            }
            world.barrier();
        });
    }

    private void awaitQueues(int messages) {
        eventually(() -> {
            assertThat(gauged("troupe.calls.active", "rank", "0")).isEqualTo(1);
            assertThat(gauged("troupe.queue.unsent", "rank", "0")).isEqualTo(messages);
            assertThat(gauged("troupe.queue.unmatched", "rank", "1")).isEqualTo(messages);
        });
    }

    @Test
    void aLaterWorldTakesOverALabelAndKeepsItWhenTheEarlierCloses() {
        SharedCluster.run(1, earlier -> {
            new TroupeMetrics(earlier, "shared").bindTo(registry);
            earlier.barrier();
            earlier.allreduce(new int[1], Op.SUM);
            eventually(() -> assertThat(calls()).isEqualTo(2));
            SharedCluster.run(1, later -> {
                new TroupeMetrics(later, "shared").bindTo(registry);
                later.barrier();
                later.barrier();
                eventually(() -> assertThat(calls("call", "barrier")).isEqualTo(2));
                // The first of its kind in the earlier world, which must not take the meter back.
                later.bcast(new int[1], 0);
                eventually(() -> assertThat(calls("call", "bcast")).isEqualTo(1));
                earlier.bcast(new int[1], 0);
                earlier.bcast(new int[1], 0);
                earlier.close();
                Communicators.handleOf(earlier)
                        .rank()
                        .departure()
                        .ended()
                        .toCompletableFuture()
                        .get();
                eventually(() -> assertThat(calls("call", "allreduce")).isZero());
                assertThat(calls("call", "bcast")).isEqualTo(1);
                assertThat(calls("call", "barrier")).isEqualTo(2);
            });
        });
    }
}
