package io.troupe.runtime.internal.link.shm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.runtime.internal.link.Sockets;
import io.troupe.runtime.internal.link.Token;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's hold on the file that a world's ranks on one host share. It has an outbox for each, in their order on the host, which
 * its rank makes and describes. The file needs its name only until all have opened it. For one thread.
 */
public final class OutboxFile {
    // An outbox's description: a mark, then four ints.
    private static final int STATE = Token.BYTES + 3 * Integer.BYTES;
    private static final int DESCRIPTION_BYTES = STATE + Integer.BYTES;

    private static final int ABSENT = 0;
    private static final int OPEN = 1;
    private static final int CLOSED = 2;

    /** Some memory that is laid out as an outbox, and the place of its rank. */
    record Outbox(ByteBuffer memory, OutboxLayout layout, int owner) {}

    private final Path path;
    private final FileChannel file;
    private final int self;
    private final int ranks;
    private final BitSet gone = new BitSet();
    private @Nullable Outbox own;
    private @Nullable FramePool pool;
    private boolean unlinked;

    private OutboxFile(Path path, FileChannel file, int self, int ranks) {
        this.path = path;
        this.file = file;
        this.self = self;
        this.ranks = ranks;
    }

    /** Opens the file, which only this user may, and makes this rank's outbox in it. A peer knows that by its {@code mark}. */
    public static OutboxFile join(Path directory, Token name, int self, int ranks, RingSize setting, Token mark)
            throws IOException {
        Path path = directory.resolve("troupe-" + name.hex());
        OutboxFile joined = new OutboxFile(path, open(path), self, ranks);
        try {
            joined.makeOutbox(directory, OutboxLayout.among(ranks, setting), mark);
        } catch (IOException e) {
            joined.close();
            throw e;
        }
        joined.unlinkIfAllCame();
        return joined;
    }

    private static FileChannel open(Path path) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try {
            return FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), ownerOnly);
        } catch (UnsupportedOperationException e) {
            throw new IOException("the file system of " + path.getParent() + " has no owner-only files", e);
        } catch (FileAlreadyExistsException madeByPeer) {
            try {
                requireOwned(path);
                return FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
            } catch (NoSuchFileException peerHasLeft) {
                return open(path);
            }
        }
    }

    /** Anyone can see the name, and could take it once a rank that left early has given it up. */
    private static void requireOwned(Path path) throws IOException {
        Path ours = Files.createTempFile(path.resolveSibling(""), "troupe-", "");
        try {
            if (!Files.getOwner(path, NOFOLLOW_LINKS).equals(Files.getOwner(ours))) {
                throw new IOException(path + " belongs to another user");
            }
        } finally {
            SharedFiles.unlink(ours);
        }
    }

    private void makeOutbox(Path directory, OutboxLayout layout, Token mark) throws IOException {
        // A rank that closes meanwhile must leave the name to those that come after this one.
        writeState(OPEN);
        // What was written before a failure would stay for as long as the others have the file. No total means no
        // limit.
        File space = directory.toAbsolutePath().toFile();
        if (space.getTotalSpace() > 0 && space.getUsableSpace() < layout.bytes()) {
            throw new IOException("it has no room for " + layout.bytes() + " bytes");
        }
        SharedFiles.fill(file, startOf(self) + DESCRIPTION_BYTES, layout.bytes() - DESCRIPTION_BYTES);
        own = map(layout, self);
        pool = new FramePool(layout.poolBytes());
        ByteBuffer description = ByteBuffer.allocate(DESCRIPTION_BYTES);
        mark.writeTo(description);
        description
                .putInt(layout.poolBytes())
                .putInt(layout.chunkBytes())
                .putInt(layout.ringBytes())
                .putInt(OPEN);
        file.write(description.flip(), startOf(self));
    }

    /** Maps a peer's outbox, if the mark proves that the peer has this same file. */
    public ShmLink.Pair pairWith(int peer, Token mark) throws IOException {
        ByteBuffer description = descriptionOf(peer);
        boolean marked = Token.readFrom(description).matches(mark);
        OutboxLayout layout = new OutboxLayout(ranks, description.getInt(), description.getInt(), description.getInt());
        if (!marked || !layout.isSound() || file.size() < startOf(peer) + layout.bytes()) {
            throw new IOException(path + " is not the file that the peer has");
        }
        return new ShmLink.Pair(Objects.requireNonNull(own), Objects.requireNonNull(pool), map(layout, peer));
    }

    /** A rank that has gone, or cannot share the file, will neither open it nor remove it. */
    public void onGone(int peer) {
        gone.set(peer);
        unlinkIfAllCame();
    }

    /** Links go on. The name stays only for as long as another rank has the file open, which a late one should find. */
    public void close() {
        try {
            writeState(CLOSED);
        } catch (IOException full) {
            // The others take this rank for one that has not come.
        }
        unlinkUnlessAny(OPEN);
        Sockets.close(file);
    }

    private void writeState(int state) throws IOException {
        file.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, state), startOf(self) + STATE);
    }

    private void unlinkIfAllCame() {
        unlinkUnlessAny(ABSENT);
    }

    private void unlinkUnlessAny(int state) {
        try {
            for (int peer = 0; peer < ranks && !unlinked; peer++) {
                if (peer != self && !gone.get(peer) && descriptionOf(peer).getInt(STATE) == state) {
                    return;
                }
            }
        } catch (IOException unreadable) {
            // It is of no use to anyone then.
        }
        if (!unlinked) {
            unlinked = true;
            SharedFiles.unlink(path);
        }
    }

    /** All zeros if the rank has not come. It is read and not mapped, as it may be a hole. */
    private ByteBuffer descriptionOf(int rank) throws IOException {
        ByteBuffer description = ByteBuffer.allocate(DESCRIPTION_BYTES);
        file.read(description, startOf(rank));
        return description.clear();
    }

    private Outbox map(OutboxLayout layout, int owner) throws IOException {
        ByteBuffer memory = file.map(FileChannel.MapMode.READ_WRITE, startOf(owner), layout.bytes());
        return new Outbox(memory.order(ByteOrder.LITTLE_ENDIAN), layout, owner);
    }

    private long startOf(int rank) {
        return (long) rank * OutboxLayout.shareAmong(ranks);
    }
}
