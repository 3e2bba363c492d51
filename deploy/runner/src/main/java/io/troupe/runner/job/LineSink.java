package io.troupe.runner.job;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** One of the runner's output streams, which several writers share without ever sharing a line. */
final class LineSink {
    private final OutputStream out;
    private @Nullable Object midLine;

    LineSink(OutputStream out) {
        this.out = out;
    }

    /** Writes the bytes as they are, on a new line if another writer left its last one unfinished. */
    synchronized void write(Object writer, byte[] bytes, int length) throws IOException {
        if (length == 0) {
            return;
        }
        if (midLine != null && !midLine.equals(writer)) {
            out.write('\n');
        }
        out.write(bytes, 0, length);
        midLine = bytes[length - 1] == '\n' ? null : writer;
    }

    /** Writes a line of the runner's own. */
    void println(String line) {
        byte[] bytes = (line + "\n").getBytes(Charset.defaultCharset());
        try {
            write(this, bytes, bytes.length);
        } catch (IOException nowhereLeftToSayIt) {
            // The exit status still tells.
        }
    }
}
