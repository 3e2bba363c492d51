package io.troupe.rma.internal.origin;

import io.troupe.datatypes.internal.op.Reducer;
import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.mapping.MemoryGuard;
import io.troupe.rma.internal.protocol.Access;
import io.troupe.rma.internal.protocol.BatchWriter;
import io.troupe.rma.internal.protocol.Entry;
import io.troupe.rma.internal.protocol.MessageBuffer;
import io.troupe.rma.internal.protocol.Refusal;
import io.troupe.rma.internal.server.Applier;
import io.troupe.rma.internal.server.WindowMemory;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A target whose memory this rank has mapped, so that its origin actor can apply operations there, as the target's would. */
public final class MappedTarget {
    private final Applier applier;
    private final MemoryGuard guard;

    /** A copy of what an operation sends, where its own result, or the window itself, might overwrite the original. */
    private MessageBuffer payload = MessageBuffer.of(0);

    public MappedTarget(WindowMemory memory, MemoryGuard guard) {
        this.applier = new Applier(memory);
        this.guard = guard;
    }

    /**
     * Applies an operation, in the pieces that batches would carry, for as long as it can get the guard.
     *
     * @return the bytes that are done with; the rest must be sent to the target
     */
    long apply(Access access, Consumer<Failure> onFault) {
        int most = access.pieceBytes();
        for (long at = 0; at < access.bytes(); at += most) {
            if (!guard.tryEnter()) {
                return at;
            }
            Refusal refusal;
            try {
                refusal = applyPiece(access, at, (int) Math.min(most, access.bytes() - at));
            } finally {
                guard.leave();
            }
            if (refusal != null) {
                onFault.accept(Failure.of(Reason.OTHER, "an operation could not be applied: " + refusal.text()));
                break;
            }
        }
        return access.bytes();
    }

    private @Nullable Refusal applyPiece(Access access, long at, int length) {
        Entry.Piece piece = new Entry.Piece(access.displacement(), access.count(), access.layout(), at, length);
        View result = access.result();
        View fetched = result == null ? View.EMPTY : result;
        View expected = access.expected();
        if (expected != null) {
            View both = copyOf(access.origin(), 0, length, 2 * length);
            View.copy(expected, 0, both, length, length);
            return applier.apply(new Entry.Swap(0, piece, 0), both, 0, fetched, 0);
        }
        Reducer reducer = access.op() == Access.NO_OP ? null : access.op().bind(access.layout());
        Entry.Update update = new Entry.Update(0, piece, result != null, reducer, 0);
        if (reducer != null && (result != null || access.bytes() <= BatchWriter.COPY_LIMIT_BYTES)) {
            return applier.apply(update, copyOf(access.origin(), at, length, length), 0, fetched, at);
        }
        return applier.apply(update, access.origin(), at, fetched, at);
    }

    private View copyOf(View origin, long at, int length, int room) {
        if (payload.capacity() < room) {
            payload = MessageBuffer.of(room);
        }
        View.copy(origin, at, payload.data(), 0, length);
        return payload.data();
    }
}
