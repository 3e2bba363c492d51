package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.schedule.Step;
import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.wire.Sink;

/**
 * Combines a message with local data as its pieces come off the link. The link cuts it anywhere, so the start of an item
 * may have to wait here for its end.
 */
final class ReducingSink implements Sink {
    private final ScheduleRun run;
    private final Step.ReceiveReduce step;
    private final long unit;
    private View partial = View.EMPTY;
    private long partialBytes;

    ReducingSink(ScheduleRun run, Step.ReceiveReduce step, long unit) {
        this.run = run;
        this.step = step;
        this.unit = unit;
    }

    @Override
    public void write(long at, View from, long fromAt, long bytes) {
        long used = partialBytes == 0 ? 0 : continueItem(at, from, fromAt, bytes);
        // A division would be a good part of the cost of reducing one number.
        long rest = Long.bitCount(unit) == 1 ? (bytes - used) & (unit - 1) : (bytes - used) % unit;
        combine(at + used, from, fromAt + used, bytes - used - rest);
        if (rest > 0) {
            if (partial.bytes() == 0) {
                partial = View.scratch(Element.PACKED, unit);
            }
            View.copy(from, fromAt + bytes - rest, partial, 0, rest);
            partialBytes = rest;
        }
    }

    /** Returns how many bytes it took. */
    private long continueItem(long at, View from, long fromAt, long bytes) {
        long used = Math.min(bytes, unit - partialBytes);
        View.copy(from, fromAt, partial, partialBytes, used);
        partialBytes += used;
        if (partialBytes == unit) {
            combine(at + used - unit, partial, 0, unit);
            partialBytes = 0;
        }
        return used;
    }

    private void combine(long at, View incoming, long incomingAt, long bytes) {
        View local = run.regionOf(step.local()).view();
        View into = run.regionOf(step.into()).view();
        long localAt = step.local().offset();
        long intoAt = step.into().offset();
        if (step.incomingIsLeft()) {
            run.combine(incoming, incomingAt, local, localAt + at, into, intoAt + at, bytes);
        } else {
            run.combine(local, localAt + at, incoming, incomingAt, into, intoAt + at, bytes);
        }
    }
}
