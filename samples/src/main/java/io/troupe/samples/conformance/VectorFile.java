package io.troupe.samples.conformance;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** The lines of a file that is plain or gzipped, whatever its name, read in bounded memory. */
final class VectorFile implements Closeable {
    static final int MAX_LINE_BYTES = 1 << 20;

    private final InputStream in;
    private long lineNumber;
    private boolean afterReturn;

    private VectorFile(InputStream in) {
        this.in = in;
    }

    static VectorFile open(Path path) throws IOException {
        // Unlike a channel's stream, this one can read a pipe.
        InputStream raw = new BufferedInputStream(new FileInputStream(path.toFile()));
        try {
            raw.mark(2);
            int magic = raw.read() | (raw.read() << 8);
            raw.reset();
            boolean gzipped = magic == GZIPInputStream.GZIP_MAGIC;
            return new VectorFile(gzipped ? new BufferedInputStream(new GZIPInputStream(raw)) : raw);
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** The number of the line last asked for, from 1. */
    long lineNumber() {
        return lineNumber;
    }

    /**
     * The next line, with a space for its LF, CRLF or CR, or empty at the end.
     *
     * @throws IllegalArgumentException if it is too long, after which the next can be read
     * @throws IOException if no more can be read
     */
    Optional<byte[]> nextLine() throws IOException {
        lineNumber++;
        int next = in.read();
        if (afterReturn && next == '\n') {
            next = in.read();
        }
        if (next < 0) {
            return Optional.empty();
        }
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        long length = 0;
        for (; next >= 0 && next != '\n' && next != '\r'; next = in.read()) {
            if (next == 0) {
                throw new IOException("it has a zero byte, so it is binary or UTF-16; save it as UTF-8 text");
            }
            if (++length <= MAX_LINE_BYTES) {
                line.write(next);
            }
        }
        afterReturn = next == '\r';
        if (length > MAX_LINE_BYTES) {
            throw new IllegalArgumentException("the line has " + length + " bytes; the limit is " + MAX_LINE_BYTES);
        }
        // Jackson skips a byte-order mark only if something follows it.
        line.write(' ');
        return Optional.of(line.toByteArray());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
