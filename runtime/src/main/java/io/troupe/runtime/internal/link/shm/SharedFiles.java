package io.troupe.runtime.internal.link.shm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** What every file in shared memory needs. */
public final class SharedFiles {
    private SharedFiles() {}

    /** Writes zeros. A full disk fails a write cleanly, whereas touching a hole in a mapping would crash the thread. */
    public static void fill(FileChannel file, long from, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(64 << 10);
        for (long done = 0; done < bytes; ) {
            done += file.write(zeros.clear().limit((int) Math.min(bytes - done, zeros.capacity())), from + done);
        }
    }

    public static void unlink(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LoggerFactory.getLogger(SharedFiles.class).debug("Cannot remove {}", path, e);
        }
    }
}
