package io.troupe.collectives.metrics;

import io.micrometer.core.instrument.Timer;
import io.troupe.runtime.internal.rank.Statistics.Sort;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Carries calls' times from under the progress lock to their timers, in batches, so that no call waits for a registry. */
final class LatencyRecorder {
    /** Times past this many are dropped while a registry is stuck. */
    private static final int MAX_PENDING = 1 << 17;

    private final Executor callbacks;
    private final Function<Sort, @Nullable Timer> register;
    private final AtomicBoolean recording = new AtomicBoolean();

    // Under the progress lock.
    private Map<Sort, LongStream.Builder> pending = new HashMap<>();
    private int pendingCount;

    /** {@code register} gives a sort's timer, or null if the meters have left the registry. */
    LatencyRecorder(Executor callbacks, Function<Sort, @Nullable Timer> register) {
        this.callbacks = callbacks;
        this.register = register;
    }

    void add(Sort sort, long nanos) {
        if (pendingCount < MAX_PENDING) {
            pendingCount++;
            pending.computeIfAbsent(sort, absent -> LongStream.builder()).add(nanos);
        }
    }

    /** Hands on what has been added. Returns false if that must be tried again, since the last batch is not yet recorded. */
    boolean flush() {
        if (pendingCount > 0 && recording.compareAndSet(false, true)) {
            Map<Sort, LongStream.Builder> batch = pending;
            pending = new HashMap<>();
            pendingCount = 0;
            callbacks.execute(() -> record(batch));
        }
        return pendingCount == 0;
    }

    private void record(Map<Sort, LongStream.Builder> batch) {
        try {
            batch.forEach((sort, times) -> {
                Timer timer = register.apply(sort);
                if (timer != null) {
                    times.build().forEach(nanos -> timer.record(nanos, TimeUnit.NANOSECONDS));
                }
            });
        } finally {
            recording.set(false);
        }
    }
}
