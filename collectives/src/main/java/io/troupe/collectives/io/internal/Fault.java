package io.troupe.collectives.io.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What went wrong on one rank, in a form that can be sent to the others and thrown there. */
record Fault(int rank, Throwable thrown) {
    static final int ENCODED_BYTES = 4096;

    private record Kind(Class<? extends Throwable> type, Function<String, Throwable> create) {}

    /** Subclasses come first. A kind's place in the list travels between ranks. */
    private static final List<Kind> KINDS = List.of(
            new Kind(NoSuchFileException.class, NoSuchFileException::new),
            new Kind(FileAlreadyExistsException.class, FileAlreadyExistsException::new),
            new Kind(AccessDeniedException.class, AccessDeniedException::new),
            new Kind(FileSystemException.class, FileSystemException::new),
            new Kind(EOFException.class, EOFException::new),
            new Kind(IOException.class, IOException::new),
            new Kind(Throwable.class, IllegalStateException::new));

    /** The kind, then as much of the message as fits, then zeros. */
    byte[] encode() {
        byte[] encoded = new byte[ENCODED_BYTES];
        while (!KINDS.get(encoded[0]).type().isInstance(thrown)) {
            encoded[0]++;
        }
        String message = thrown instanceof IOException ? thrown.getMessage() : null;
        byte[] text = (message == null ? thrown.toString() : message).getBytes(UTF_8);
        System.arraycopy(text, 0, encoded, 1, Math.min(text.length, ENCODED_BYTES - 1));
        return encoded;
    }

    static Fault decode(int rank, byte[] encoded) {
        String message = new String(encoded, 1, encoded.length - 1, UTF_8).replace("\0", "");
        return new Fault(rank, KINDS.get(encoded[0]).create().apply(message));
    }

    /** As {@code call} throws it on the rank {@code observer}, which may have met a fault of its own as well. */
    TroupeException in(String call, int observer, @Nullable Throwable own) {
        boolean io = thrown instanceof IOException;
        Reason reason = io ? Reason.IO : observer == rank ? Reason.OTHER : Reason.PEER_FAILED;
        String what = io || observer == rank ? thrown.toString() : thrown.getMessage();
        TroupeException failure =
                new TroupeException(reason, rank, call + " failed on rank " + rank + ": " + what, thrown);
        if (own != null && observer != rank) {
            failure.addSuppressed(own);
        }
        return failure;
    }
}
