package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.Memory;
import io.troupe.datatypes.internal.view.View;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a user's bulk function on batches of items, unpacked into scratch that is their span long. */
final class ItemReducer implements Reducer {
    private static final int BATCH_BYTES = 16 << 10;

    private record Scratch(ByteBuffer in, ByteBuffer inout) {}

    private final ItemFunction function;
    private final Layout layout;
    private final long batch;

    /** Kept between calls, since a sparse item's span can dwarf its size. A thread that finds none makes its own. */
    private final AtomicReference<@Nullable Scratch> spare = new AtomicReference<>();

    ItemReducer(ItemFunction function, Layout layout) {
        if (layout.span(1) > Memory.MAX_ARRAY_LENGTH - BATCH_BYTES) {
            throw new IllegalArgumentException("an item of %s spans %d bytes; the limit for a user's op is %d"
                    .formatted(layout, layout.span(1), Memory.MAX_ARRAY_LENGTH - BATCH_BYTES));
        }
        this.function = function;
        this.layout = layout;
        // Items that are closer than their size overlap, and so cannot share scratch.
        long step = Math.abs(layout.extent());
        this.batch = step < layout.size() ? 1 : Math.max(1, BATCH_BYTES / step);
    }

    @Override
    public long unit() {
        return layout.size();
    }

    @Override
    public void combine(View left, long leftAt, View right, long rightAt, View into, long intoAt, long bytes) {
        long size = layout.size();
        Operands.check(left, leftAt, right, rightAt, into, intoAt, bytes, size);
        Scratch scratch = takeScratch((int) layout.span(Math.min(batch, bytes / size)));
        for (long done = 0; done < bytes; done += batch * size) {
            int count = (int) Math.min(batch, (bytes - done) / size);
            ByteBuffer in = spanOf(scratch.in(), count);
            ByteBuffer inout = spanOf(scratch.inout(), count);
            View result = itemsIn(inout, count);
            View.copy(left, leftAt + done, itemsIn(in, count), 0, result.bytes());
            View.copy(right, rightAt + done, result, 0, result.bytes());
            function.apply(in, inout, count, layout);
            View.copy(result, 0, into, intoAt + done, result.bytes());
        }
        spare.set(scratch);
    }

    private Scratch takeScratch(int span) {
        Scratch kept = spare.getAndSet(null);
        return kept != null && kept.in().capacity() >= span
                ? kept
                : new Scratch(ByteBuffer.allocate(span), ByteBuffer.allocate(span));
    }

    private ByteBuffer spanOf(ByteBuffer scratch, int count) {
        return scratch.slice(0, (int) layout.span(count)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private View itemsIn(ByteBuffer span, int count) {
        return View.of(Memory.ofCapacity(span), -layout.gap(count), count, layout);
    }
}
