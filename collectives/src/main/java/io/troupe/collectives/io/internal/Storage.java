package io.troupe.collectives.io.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** What one rank asks of the file system. Only the file's own thread calls it. */
interface Storage extends Closeable {
    /** Fills what remains of the buffer, or throws. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains of the buffer, or throws. */
    void write(ByteBuffer from, long position) throws IOException;

    long size() throws IOException;

    /** Cuts the file, or lengthens it with a hole. */
    void truncate(long bytes) throws IOException;

    /** Lengthens a shorter file with zeros that are really written. */
    void preallocate(long bytes) throws IOException;

    void force() throws IOException;
}
