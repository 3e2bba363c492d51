package io.troupe.rma.internal.mapping;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.runtime.internal.link.shm.SharedFiles;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/**
 * One rank's mapping of the file that holds a window's memory on one rank: a header, and then the memory. The file needs
 * its name only until the other ranks of the host have mapped it, so the last of them removes that. Its maker holds an
 * {@link OwnerLock}, in case it is killed before then.
 */
public final class WindowFile {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private static final String PREFIX = "troupe-window-";

    // The header: how many ranks have yet to open the file, and the guard.
    private static final int UNOPENED = 0;
    private static final int GUARD = 128;
    private static final int PAGE_BYTES = 4096;

    private final UUID name;
    private final Path path;
    private final FileChannel file;
    private final ByteBuffer header;
    private final MemoryGuard guard;
    private final Allocation memory;

    private WindowFile(UUID name, Path path, FileChannel file, long bytes, int rank, int ranks) throws IOException {
        int headerBytes = headerBytes(ranks);
        this.name = name;
        this.path = path;
        this.file = file;
        this.header = file.map(READ_WRITE, 0, headerBytes);
        this.guard = new MemoryGuard(header.slice(GUARD, MemoryGuard.bytesFor(ranks)), rank);
        this.memory = Allocation.of(bytes, (at, length) -> file.map(READ_WRITE, headerBytes + at, length));
    }

    /** Makes a zeroed file that only this user can open, for so many other ranks. */
    static WindowFile create(Path directory, long bytes, int rank, int ranks, int openers) throws IOException {
        UUID name = UUID.randomUUID();
        Path path = pathOf(directory, name);
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        FileChannel file = FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE), ownerOnly);
        try {
            OwnerLock.take(path, file);
            SharedFiles.fill(file, 0, headerBytes(ranks) + bytes);
            WindowFile created = new WindowFile(name, path, file, bytes, rank, ranks);
            WORD.setVolatile(created.header, UNOPENED, openers);
            return created;
        } catch (IOException | RuntimeException | Error e) {
            SharedFiles.unlink(path);
            OwnerLock.close(file);
            throw e;
        }
    }

    static WindowFile open(Path directory, UUID name, long bytes, int rank, int ranks) throws IOException {
        Path path = pathOf(directory, name);
        try (FileChannel file = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS)) {
            if (file.size() != headerBytes(ranks) + bytes) {
                throw new IOException(path + " has " + file.size() + " bytes, which is not a window of " + bytes);
            }
            WindowFile opened = new WindowFile(name, path, file, bytes, rank, ranks);
            if ((int) WORD.getAndAdd(opened.header, UNOPENED, -1) == 1) {
                opened.unlink();
            }
            return opened;
        }
    }

    static void removeAbandoned(Path directory) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, PREFIX + "*")) {
            files.forEach(WindowFile::removeIfAbandoned);
        } catch (IOException | DirectoryIteratorException noListing) {
            // A window needs none.
        }
    }

    private static void removeIfAbandoned(Path path) {
        try {
            // An empty one may have yet to be locked.
            if (Files.size(path) > 0 && OwnerLock.isFree(path)) {
                SharedFiles.unlink(path);
            }
        } catch (IOException goneOrAnotherUsers) {
            // It is not for this rank to remove.
        }
    }

    private static Path pathOf(Path directory, UUID name) {
        return directory.resolve(PREFIX + name);
    }

    private static int headerBytes(int ranks) {
        return (GUARD + MemoryGuard.bytesFor(ranks) + PAGE_BYTES - 1) & -PAGE_BYTES;
    }

    public UUID name() {
        return name;
    }

    public MemoryGuard guard() {
        return guard;
    }

    public Allocation memory() {
        return memory;
    }

    /** The mappings stay valid, and their pages are freed when the last has been collected. */
    public void unlink() {
        SharedFiles.unlink(path);
        OwnerLock.close(file);
    }
}
