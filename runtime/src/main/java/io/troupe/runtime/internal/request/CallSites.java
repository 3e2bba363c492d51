package io.troupe.runtime.internal.request;

import io.troupe.runtime.internal.progress.Clock;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notes where calls are made, without slowing small ones. Taking a stack trace costs more than such a call, so calls of
 * one kind and size get a burst of traces and then one a millisecond. The calls between share the latest trace.
 *
 * <p>Any thread may call. Threads that race may take a trace too many or too few, which does no harm.
 */
public final class CallSites {
    private static final int SLOTS = 16;
    private static final long NANOS_PER_TRACE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long BURST_NANOS = 32 * NANOS_PER_TRACE;

    /** The latest trace in a slot, and the time up to which the slot's traces have used its allowance. */
    private record Latest(long key, CallSite site, long spentNanos) {}

    private final Clock clock;
    private final @Nullable Latest[] slots = new Latest[SLOTS];

    public CallSites(Clock clock) {
        this.clock = clock;
    }

    /** The site of the calling thread's call, or null if it is unknown. Like calls have the same key. */
    public @Nullable CallSite here(long key) {
        int slot = Long.hashCode(key * 0x9E3779B97F4A7C15L) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
        Latest latest = slots[slot];
        long now = clock.nanos();
        long allowance = latest == null ? BURST_NANOS : Math.min(BURST_NANOS, now - latest.spentNanos);
        if (latest != null && allowance < NANOS_PER_TRACE) {
            return latest.key == key ? latest.site : null;
        }
        Throwable stack = new Throwable();
        slots[slot] = new Latest(key, new CallSite(stack, false), now - allowance + NANOS_PER_TRACE);
        return new CallSite(stack, true);
    }
}
