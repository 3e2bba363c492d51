package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.op.BuiltIn;
import io.troupe.datatypes.internal.op.Operator;
import io.troupe.datatypes.internal.view.View;
import org.jspecify.annotations.Nullable;

/**
 * One operation on a target's memory. Each side is walked with its own layout.
 *
 * @param origin what it sends; empty for a get
 * @param result where the target's old data goes, or null
 * @param expected for a compare-and-swap, or null
 * @param bytes how many of the target's packed bytes it covers
 */
public record Access(
        int rank,
        long displacement,
        long count,
        Layout layout,
        Operator op,
        View origin,
        @Nullable View result,
        @Nullable View expected,
        long bytes) {
    public static final Operator REPLACE = Operator.of(BuiltIn.REPLACE);
    public static final Operator NO_OP = Operator.of(BuiltIn.NO_OP);

    /** How much of it is applied at a time: whole elements, as many as a batch holds. */
    public int pieceBytes() {
        return Format.MAX_PAYLOAD_BYTES
                - Format.MAX_PAYLOAD_BYTES % layout.element().size();
    }
}
