package io.troupe.rma.internal.server;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.view.View;
import io.troupe.rma.internal.protocol.Entry;
import io.troupe.rma.internal.protocol.MessageBuffer;
import io.troupe.rma.internal.protocol.Refusal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Applies operations to a window's memory. That one rank at a time does so is what makes them atomic. */
public final class Applier {
    private static final int WIDEST_ELEMENT = 16;

    private final WindowMemory memory;
    private final MessageBuffer compared = MessageBuffer.of(2 * WIDEST_ELEMENT);

    public Applier(WindowMemory memory) {
        this.memory = memory;
    }

    /**
     * Returns why the operation was refused, or null if it was applied.
     *
     * @param payloads holds what it sends, {@code offset} bytes further on than the operation says
     * @param fetched takes what it fetches, from {@code fetchedAt} on
     */
    public @Nullable Refusal apply(Entry.OnMemory operation, View payloads, long offset, View fetched, long fetchedAt) {
        try {
            return tryToApply(operation, payloads, offset, fetched, fetchedAt);
        } catch (IllegalArgumentException e) {
            return new Refusal(true, String.valueOf(e.getMessage()));
        } catch (RuntimeException | InternalError e) {
            return new Refusal(false, "its memory cannot be used: " + e);
        }
    }

    /** Each piece is checked against the whole operation's span, so that a refused one changes nothing. */
    private @Nullable Refusal tryToApply(
            Entry.OnMemory operation, View payloads, long offset, View fetched, long fetchedAt) {
        Entry.Piece piece = operation.piece();
        WindowMemory.Block block = memory.blockFor(piece);
        if (block == null) {
            return unattached(piece);
        }
        Refusal refusal = block.check(piece);
        if (refusal != null) {
            return refusal;
        }
        View items = block.items(piece);
        long at = piece.at();
        int length = piece.length();
        if (operation.fetches()) {
            View.copy(items, at, fetched, fetchedAt, length);
        }
        if (operation instanceof Entry.Update update && update.reducer() != null) {
            update.reducer().combine(items, at, payloads, offset + update.payloadAt(), items, at, length);
        } else if (operation instanceof Entry.Swap swap) {
            long replacementAt = offset + swap.payloadAt();
            if (haveSameBits(items, at, payloads, replacementAt + length, length)) {
                View.copy(payloads, replacementAt, items, at, length);
            }
        }
        return null;
    }

    private boolean haveSameBits(View one, long oneAt, View other, long otherAt, int length) {
        View.copy(one, oneAt, compared.data(), 0, length);
        View.copy(other, otherAt, compared.data(), length, length);
        return Arrays.equals(compared.bytes(), 0, length, compared.bytes(), length, 2 * length);
    }

    private static Refusal unattached(Entry.Piece piece) {
        long count = piece.count();
        Layout layout = piece.layout();
        long low = piece.displacement() + layout.gap(count);
        return new Refusal(
                true,
                "%d x %s at address %d needs %d bytes from address %d on, which no attached memory holds"
                        .formatted(count, layout, piece.displacement(), layout.span(count), low));
    }
}
