package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.internal.wire.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries on their way to one target. One thread at a time fills it; once sealed, it is the actor's. */
public final class Batch implements Source {
    private static final int FIRST_CAPACITY = 80;

    /** Where some of the reply's data goes. */
    private record Fetch(int index, View into, long at, int length) {}

    private final List<Fetch> fetches = new ArrayList<>();
    private Parcel parcel = Parcel.of(FIRST_CAPACITY);
    private int copiedBytes;
    private int fetchedBytes;
    private int operations;

    // The last entry's payload, if it stays in the user's memory until the link takes it.
    private View borrowed = View.EMPTY;
    private long borrowedAt;
    private int borrowedBytes;

    public int bytes() {
        return copiedBytes + borrowedBytes;
    }

    /** The memory that it takes itself. */
    public int copiedBytes() {
        return copiedBytes;
    }

    public int fetchedBytes() {
        return fetchedBytes;
    }

    public int operations() {
        return operations;
    }

    /** Whether it needs the user's memory until it is answered. */
    public boolean borrows() {
        return borrowedBytes > 0 || fetchedBytes > 0;
    }

    boolean hasRoom(int payloadBytes, int fetching) {
        return borrowedBytes == 0
                && copiedBytes + payloadBytes <= Format.MAX_PAYLOAD_BYTES
                && fetchedBytes + fetching <= Format.BATCH_BYTES;
    }

    void header(byte kind, int op, int type, int length, long displacement, long count, long at) {
        int start = claim(Format.HEADER_BYTES);
        parcel.fields()
                .put(start + Format.KIND, kind)
                .put(start + Format.OP, (byte) op)
                .putShort(start + Format.TYPE, (short) type)
                .putInt(start + Format.LENGTH, length)
                .putLong(start + Format.DISPLACEMENT, displacement)
                .putLong(start + Format.COUNT, count)
                .putLong(start + Format.AT, at);
    }

    void copy(View from, long at, int length) {
        int start = claim(length);
        View.copy(from, at, parcel.data(), start, length);
    }

    void borrow(View from, long at, int length) {
        borrowed = from;
        borrowedAt = at;
        borrowedBytes = length;
    }

    void endOperation(@Nullable View result, long at, int length) {
        if (result != null) {
            fetches.add(new Fetch(operations, result, at, length));
            fetchedBytes += length;
        }
        operations++;
    }

    private int claim(int bytes) {
        int start = copiedBytes;
        copiedBytes += bytes;
        if (copiedBytes > parcel.capacity()) {
            parcel = parcel.resized(Math.min(Format.BATCH_BYTES, Math.max(copiedBytes, 4 * parcel.capacity())));
        }
        return start;
    }

    @Override
    public void read(long at, View to, long toAt, long bytes) {
        long own = Math.max(0, Math.min(bytes, copiedBytes - at));
        if (own > 0) {
            View.copy(parcel.data(), at, to, toAt, own);
        }
        if (own < bytes) {
            View.copy(borrowed, borrowedAt + at + own - copiedBytes, to, toAt + own, bytes - own);
        }
    }

    /** Fills the results of the operations that were not refused. */
    public void deliver(Parcel reply, List<Reply.Refused> refused) {
        int from = 0;
        int next = 0;
        for (Fetch fetch : fetches) {
            while (next < refused.size() && refused.get(next).index() < fetch.index) {
                next++;
            }
            if (next == refused.size() || refused.get(next).index() != fetch.index) {
                View.copy(reply.data(), from, fetch.into, fetch.at, fetch.length);
            }
            from += fetch.length;
        }
    }
}
