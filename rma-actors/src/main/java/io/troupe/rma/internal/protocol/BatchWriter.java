package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.view.View;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one origin's calls to one target into batches. A large operation is cut at whole elements. */
public final class BatchWriter {
    /** A larger payload is not copied, but read from the user's memory when its turn comes. */
    public static final int COPY_LIMIT_BYTES = 4 << 10;

    private final TypeCache types = new TypeCache();
    private final Consumer<Batch> sealed;
    private @Nullable Batch open;

    public BatchWriter(Consumer<Batch> sealed) {
        this.sealed = sealed;
    }

    /**
     * Writes an operation from its packed byte {@code from} on.
     *
     * @throws IllegalArgumentException having written nothing, if the target's type is too large to send
     */
    public void write(Access access, long from) {
        int type = types.codeOf(access.layout(), this);
        View expected = access.expected();
        if (expected != null) {
            int length = (int) access.bytes();
            Batch batch = withRoom(2 * length, length);
            int start = batch.copiedBytes();
            batch.header(Format.SWAP, 0, type, length, access.displacement(), 1, 0);
            copyOrTruncate(batch, start, access.origin(), 0, length);
            copyOrTruncate(batch, start, expected, 0, length);
            batch.endOperation(access.result(), 0, length);
            return;
        }
        int piece = access.pieceBytes();
        for (long at = from; at < access.bytes(); at += piece) {
            writePiece(access, type, at, (int) Math.min(piece, access.bytes() - at));
        }
        if (access.bytes() > COPY_LIMIT_BYTES) {
            seal();
        }
    }

    private void writePiece(Access access, int type, long at, int length) {
        View result = access.result();
        boolean sends = access.origin().bytes() > 0;
        Batch batch = withRoom(sends ? length : 0, result == null ? 0 : length);
        byte kind = result == null ? Format.UPDATE : Format.FETCH;
        int start = batch.copiedBytes();
        batch.header(kind, access.op().code(), type, length, access.displacement(), access.count(), at);
        if (sends && access.bytes() <= COPY_LIMIT_BYTES) {
            copyOrTruncate(batch, start, access.origin(), at, length);
        } else if (sends) {
            batch.borrow(access.origin(), at, length);
        }
        batch.endOperation(result, at, length);
    }

    private static void copyOrTruncate(Batch batch, int entryStart, View from, long at, int length) {
        try {
            batch.copy(from, at, length);
        } catch (RuntimeException unreadable) {
            batch.truncate(entryStart);
            throw unreadable;
        }
    }

    public void lock(boolean exclusive, long ticket) {
        withRoom(0, 0).header(exclusive ? Format.LOCK_EXCLUSIVE : Format.LOCK_SHARED, 0, 0, 0, 0, ticket, 0);
    }

    public void unlock() {
        bare(Format.UNLOCK, 0);
    }

    public void withdraw() {
        bare(Format.WITHDRAW, 0);
    }

    public void complete() {
        bare(Format.COMPLETE, 0);
    }

    void forget(int slot) {
        bare(Format.FORGET, slot);
    }

    void define(int slot, byte[] encoded) {
        View all = MessageBuffer.of(encoded).data();
        for (int at = 0; at < encoded.length; at += Format.MAX_PAYLOAD_BYTES) {
            int length = Math.min(Format.MAX_PAYLOAD_BYTES, encoded.length - at);
            Batch batch = withRoom(length, 0);
            batch.header(Format.DEFINE, 0, slot, length, 0, encoded.length, at);
            batch.copy(all, at, length);
        }
    }

    private void bare(byte kind, int type) {
        withRoom(0, 0).header(kind, 0, type, 0, 0, 0, 0);
    }

    /** Whether all that was written has been sealed. */
    public boolean isEmpty() {
        return open == null;
    }

    /** Whether the unsealed batch, if there is one, needs the user's memory. */
    public boolean borrows() {
        return open != null && open.borrows();
    }

    /** Hands over what has gathered, if anything has. */
    public void seal() {
        Batch full = open;
        if (full != null) {
            open = null;
            sealed.accept(full);
        }
    }

    private Batch withRoom(int payloadBytes, int fetchedBytes) {
        if (open != null && !open.hasRoom(payloadBytes, fetchedBytes)) {
            seal();
        }
        if (open == null) {
            open = new Batch();
        }
        return open;
    }
}
