package io.troupe.runner.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Copies one output stream of a rank to a {@link LineSink}, in whole lines and without decoding it. */
final class LinePump {
    /** The most of an unfinished line that is held back. A longer one is passed on in pieces. */
    static final int MAX_LINE_BYTES = 64 << 20;

    private static final int READ_BYTES = 64 << 10;

    private final InputStream in;
    private final LineSink sink;
    private final byte[] tag;
    private final int maxLineBytes;
    private Held held = new Held();
    private boolean atLineStart = true;
    private volatile boolean reading;
    private volatile long reads;

    /** The tag, which may be empty, goes before each line. */
    LinePump(InputStream in, LineSink sink, String tag, int maxLineBytes) {
        this.in = in;
        this.sink = sink;
        this.tag = tag.getBytes(US_ASCII);
        this.maxLineBytes = maxLineBytes;
    }

    /** Copies until the stream ends. */
    void run() throws IOException {
        byte[] chunk = new byte[READ_BYTES];
        for (long count = 1; ; count++) {
            reads = count;
            reading = true;
            int length = in.read(chunk);
            reading = false;
            if (length < 0) {
                flush();
                return;
            }
            accept(chunk, length);
        }
    }

    /** The number of the read that it is waiting in, or 0 if it is busy writing. Any thread may ask. */
    long pendingRead() {
        return reading ? reads : 0;
    }

    private synchronized void accept(byte[] chunk, int length) throws IOException {
        int wholeLines = length;
        while (wholeLines > 0 && chunk[wholeLines - 1] != '\n') {
            wholeLines--;
        }
        if (wholeLines > 0) {
            hold(chunk, 0, wholeLines);
            flush();
        }
        hold(chunk, wholeLines, length);
        if (held.size() > maxLineBytes) {
            flush();
        }
    }

    private void hold(byte[] chunk, int from, int to) {
        int start = from;
        for (int i = from; i < to; i++) {
            if (chunk[i] == '\n' || i == to - 1) {
                if (atLineStart) {
                    held.writeBytes(tag);
                }
                held.write(chunk, start, i + 1 - start);
                atLineStart = chunk[i] == '\n';
                start = i + 1;
            }
        }
    }

    /** Passes on what is held, even if that is not a whole line. */
    synchronized void flush() throws IOException {
        sink.write(this, held.array(), held.size());
        if (held.size() > 2 * READ_BYTES) {
            held = new Held();
        } else {
            held.reset();
        }
    }

    private static final class Held extends ByteArrayOutputStream {
        byte[] array() {
            return buf;
        }
    }
}
