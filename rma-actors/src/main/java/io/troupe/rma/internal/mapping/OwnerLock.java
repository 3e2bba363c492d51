package io.troupe.rma.internal.mapping;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.troupe.runtime.internal.link.Sockets;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Shows that the process that made a file lives, so that others can remove what a killed one has left. Unlike a process id, a lock
 * means the same in every container that sees the file.
 */
final class OwnerLock {
    /** This process's own, by file key, which it would free by trying them. */
    private static final Map<Object, FileChannel> own = new ConcurrentHashMap<>();

    private OwnerLock() {}

    /** Holds the lock until the file is {@link #close}d. */
    static void take(Path path, FileChannel file) throws IOException {
        own.put(keyOf(path), file);
        file.lock();
    }

    static void close(FileChannel file) {
        Sockets.close(file);
        own.values().remove(file);
    }

    static boolean isFree(Path path) throws IOException {
        if (own.containsKey(keyOf(path))) {
            return false;
        }
        try (FileChannel theirs = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS)) {
            return theirs.tryLock() != null;
        } catch (OverlappingFileLockException anotherThreadIsTrying) {
            return false;
        }
    }

    private static Object keyOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .fileKey();
    }
}
