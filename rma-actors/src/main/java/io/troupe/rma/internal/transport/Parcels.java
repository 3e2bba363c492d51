package io.troupe.rma.internal.transport;

import io.troupe.rma.internal.protocol.Format;
import io.troupe.rma.internal.protocol.Parcel;
import java.util.ArrayDeque;

/** Recycles large parcels, so that a stream of batches passes through memory that is still in the cache. */
public final class Parcels {
    private static final int SMALL_BYTES = 8 << 10;
    private static final int MAX_SPARE = 8;

    private final ArrayDeque<Parcel> spare = new ArrayDeque<>();

    public Parcel take(int bytes) {
        if (bytes <= SMALL_BYTES) {
            return Parcel.of(bytes);
        }
        return spare.isEmpty() ? Parcel.of(Format.MAX_MESSAGE_BYTES) : spare.pop();
    }

    public void recycle(Parcel parcel) {
        if (parcel.capacity() == Format.MAX_MESSAGE_BYTES && spare.size() < MAX_SPARE) {
            spare.push(parcel);
        }
    }
}
