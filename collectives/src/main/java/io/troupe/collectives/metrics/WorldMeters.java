package io.troupe.collectives.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.troupe.runtime.internal.link.LinkKind;
import io.troupe.runtime.internal.rank.LocalRank;
import io.troupe.runtime.internal.rank.Statistics;
import io.troupe.runtime.internal.rank.Statistics.Census;
import io.troupe.runtime.internal.rank.Statistics.Sort;
import io.troupe.runtime.internal.rank.Statistics.Totals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One rank's meters in one registry. They read its totals or are fed in batches, so no registry's code runs under the progress lock. */
final class WorldMeters implements Statistics.Listener {
    private record Series(MeterRegistry registry, Tags tags) {}

    /** Of the worlds that share a series, only the one bound last has meters. Its monitor guards all registration. */
    private static final Map<Series, WorldMeters> BOUND = new HashMap<>();

    /** A histogram's buckets: 1, 2 and 5 times each power of ten, from a microsecond to 50 s. */
    private static final Duration[] BUCKETS = LongStream.iterate(1_000, nanos -> nanos * 10)
            .limit(8)
            .flatMap(nanos -> LongStream.of(nanos, 2 * nanos, 5 * nanos))
            .mapToObj(Duration::ofNanos)
            .toArray(Duration[]::new);

    private final LocalRank world;
    private final MeterRegistry registry;
    private final Tags tags;
    private final Series series;
    private final Statistics statistics;
    private final LatencyRecorder latencies;
    private final Map<Sort, @Nullable Timer> timers = new HashMap<>();
    private final List<Meter> registered = new ArrayList<>();

    WorldMeters(LocalRank world, MeterRegistry registry, Tags tags) {
        this.world = world;
        this.registry = registry;
        this.tags = tags;
        this.series = new Series(registry, tags);
        this.latencies = new LatencyRecorder(world.progress().callbacks(), this::timerOf);
        this.statistics = new Statistics(world, this);
    }

    void bind() {
        takeOver();
        world.departure().departed().thenRun(this::removeAll);
        for (LinkKind kind : List.of(LinkKind.SHM, LinkKind.TCP, LinkKind.ARTERY)) {
            Tags ofKind = tags.and("link", kind.name().toLowerCase(Locale.ROOT));
            gauge(
                    "troupe.links",
                    ofKind,
                    "Open links to other ranks",
                    now -> now.links().getOrDefault(kind, 0L));
        }
        gauge("troupe.peers.lost", tags, "Ranks that this one has lost", Census::lostPeers);
        gauge("troupe.calls.active", tags, "Calls in progress", Census::calls);
        gauge("troupe.queue.unsent", tags, "Messages that wait for a link or for their receiver", Census::unsent);
        gauge("troupe.queue.unmatched", tags, "Messages that have come before their receive", Census::unmatched);
        counter(
                "troupe.links.received",
                tags,
                "bytes",
                "Frames from other ranks",
                statistics,
                all -> all.census().receivedBytes());
        counter(
                "troupe.links.resumed",
                tags,
                "connections",
                "Connections that were replaced under a link",
                statistics,
                all -> all.census().resumptions());
        statistics.start();
    }

    @Override
    public void onCalls(Sort sort, Totals totals) {
        world.progress().callbacks().execute(() -> {
            Tags ofSort = tagsOf(sort);
            add(() -> FunctionTimer.builder(
                            "troupe.calls",
                            totals,
                            sums -> sums.calls().get(),
                            sums -> (double) sums.nanos().get(),
                            NANOSECONDS)
                    .description("Calls that have ended")
                    .tags(ofSort)
                    .register(registry));
            counter("troupe.calls.size", ofSort, "bytes", "The calls' data", totals.bytes(), AtomicLong::doubleValue);
        });
    }

    private Tags tagsOf(Sort sort) {
        return tags.and("call", sort.kind(), "outcome", sort.failed() ? "failure" : "success");
    }

    @Override
    public void onLatency(Sort sort, long nanos) {
        latencies.add(sort, nanos);
    }

    @Override
    public boolean flush() {
        return latencies.flush();
    }

    /** One thread at a time calls it. */
    private @Nullable Timer timerOf(Sort sort) {
        return timers.computeIfAbsent(
                sort,
                absent -> add(() -> Timer.builder("troupe.calls.latency")
                        .description("The time from a call's start to its end")
                        .tags(tagsOf(sort))
                        .serviceLevelObjectives(BUCKETS)
                        .register(registry)));
    }

    @Override
    public void onPeer(int worldRank, AtomicLong waitedNanos) {
        world.progress().callbacks().execute(() -> {
            Tags ofPeer = tags.and("peer", worldRank == Statistics.OTHER_PEERS ? "other" : Integer.toString(worldRank));
            counter(
                    "troupe.peer.wait",
                    ofPeer,
                    "seconds",
                    "Time that a call was waiting for the peer",
                    waitedNanos,
                    nanos -> nanos.doubleValue() / 1e9);
        });
    }

    private void gauge(String name, Tags own, String description, ToDoubleFunction<Census> value) {
        add(() -> Gauge.builder(name, statistics, all -> value.applyAsDouble(all.census()))
                .description(description)
                .tags(own)
                .register(registry));
    }

    private <T> void counter(
            String name, Tags own, String unit, String description, T source, ToDoubleFunction<T> value) {
        add(() -> FunctionCounter.builder(name, source, value)
                .description(description)
                .baseUnit(unit)
                .tags(own)
                .register(registry));
    }

    /** Null if this world's meters have left the registry. */
    private <M extends Meter> @Nullable M add(Supplier<M> registration) {
        synchronized (BOUND) {
            if (BOUND.get(series) != this) {
                return null;
            }
            M meter = registration.get();
            registered.add(meter);
            return meter;
        }
    }

    /** A registry would keep an earlier world's meters in place of this one's. */
    private void takeOver() {
        synchronized (BOUND) {
            WorldMeters earlier = BOUND.get(series);
            if (earlier != null) {
                earlier.removeAll();
            }
            BOUND.put(series, this);
        }
    }

    private void removeAll() {
        synchronized (BOUND) {
            BOUND.remove(series, this);
            registered.forEach(registry::remove);
            registered.clear();
        }
    }
}
