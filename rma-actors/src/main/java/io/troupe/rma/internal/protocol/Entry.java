package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.op.Reducer;
import org.jspecify.annotations.Nullable;

/** What an origin asks of a target, as {@link BatchReader} finds it. */
public sealed interface Entry {
    /** The packed bytes {@code [at, at + length)} of some items in the window. */
    record Piece(long displacement, long count, Layout layout, long at, int length) {}

    /** An entry that touches the window. Its index counts the batch's operations. */
    sealed interface OnMemory extends Entry {
        int index();

        Piece piece();

        boolean fetches();
    }

    /** Without a reducer it only reads. */
    record Update(
            int index,
            Piece piece,
            boolean fetches,
            @Nullable Reducer reducer,
            int payloadAt) implements OnMemory {}

    record Swap(int index, Piece piece, int payloadAt) implements OnMemory {
        @Override
        public boolean fetches() {
            return true;
        }
    }

    record Lock(boolean exclusive, long ticket) implements Entry {}

    record Unlock(boolean used) implements Entry {}

    record Complete() implements Entry {}
}
