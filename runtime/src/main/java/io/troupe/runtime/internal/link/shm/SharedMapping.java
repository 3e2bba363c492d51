package io.troupe.runtime.internal.link.shm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.Token;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * One side's mapping of the file that a pair of ranks shares. The file holds a token, each side's {@link Doorbell} word,
 * and a {@link Ring} each way. It needs its name only until both sides have mapped it.
 */
public final class SharedMapping {
    private static final int CREATOR = 0;
    private static final int OPENER = 1;
    private static final int RINGS_OFFSET = 3 * Ring.APART_BYTES;

    private final ByteBuffer mapping;
    private final RingSize size;
    private final int side;
    private final Token mark;

    private SharedMapping(FileChannel file, RingSize size, int side, Token mark) throws IOException {
        this.mark = mark;
        this.mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, fileBytes(size));
        this.size = size;
        this.side = side;
    }

    public static Path path(Path directory, Token name) {
        return directory.resolve("troupe-" + name.hex());
    }

    /** Makes a file that only this user can open. The caller must {@link #unlink} it, even if this throws. */
    public static SharedMapping create(Path path, RingSize size, Token token) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (FileChannel file = FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), ownerOnly)) {
            fill(file, fileBytes(size));
            SharedMapping created = new SharedMapping(file, size, CREATOR, token);
            token.writeTo(created.mapping.duplicate());
            return created;
        } catch (UnsupportedOperationException e) {
            throw new IOException("the file system of " + path.getParent() + " has no owner-only files", e);
        }
    }

    /** Writes zeros. A full disk fails a write cleanly, whereas touching a hole in a mapping would crash the thread. */
    public static void fill(FileChannel file, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(64 << 10);
        for (long left = bytes; left > 0; ) {
            left -= file.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
        }
    }

    /** Maps the file that the peer made, if the token proves that it is the same file. */
    public static SharedMapping open(Path path, RingSize size, Token token) throws IOException {
        try (FileChannel file = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS)) {
            if (file.size() != fileBytes(size)) {
                throw new IOException(path + " has " + file.size() + " bytes, not " + fileBytes(size));
            }
            SharedMapping opened = new SharedMapping(file, size, OPENER, token);
            if (!Token.readFrom(opened.mapping.duplicate()).matches(token)) {
                throw new IOException(path + " is not the file that the peer made");
            }
            return opened;
        }
    }

    public static void unlink(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LoggerFactory.getLogger(SharedMapping.class).debug("Cannot remove {}", path, e);
        }
    }

    static int fileBytes(RingSize size) {
        return RINGS_OFFSET + 2 * Ring.memoryBytes(size);
    }

    /** The token in the file. */
    public Token mark() {
        return mark;
    }

    RingSize size() {
        return size;
    }

    ByteBuffer outbound() {
        return ringWrittenBy(side);
    }

    ByteBuffer inbound() {
        return ringWrittenBy(1 - side);
    }

    Doorbell doorbell(SocketChannel socket, ConnectionMonitor monitor) {
        return new Doorbell(socket, monitor, mapping, doorbellWordOf(side), doorbellWordOf(1 - side));
    }

    private ByteBuffer ringWrittenBy(int writer) {
        return Ring.slice(mapping, RINGS_OFFSET + writer * Ring.memoryBytes(size), size);
    }

    private static int doorbellWordOf(int sleeper) {
        return (1 + sleeper) * Ring.APART_BYTES;
    }
}
