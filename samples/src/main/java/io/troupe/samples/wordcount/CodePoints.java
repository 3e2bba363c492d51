package io.troupe.samples.wordcount;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Reads UTF-8 from any byte of a file, in constant memory, and knows the byte at which each character starts. */
final class CodePoints {
    static final int END = -1;

    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_CONTINUATION_BYTES = 3;

    private final SeekableByteChannel file;
    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES);
    private final CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES).flip();
    private long offset;
    private boolean exhausted;
    private CoderResult lastResult = CoderResult.UNDERFLOW;

    /** Starts at the first character that begins at or after {@code from}. */
    CodePoints(SeekableByteChannel file, long from) throws IOException {
        this.file = file;
        this.offset = from;
        ByteBuffer head = ByteBuffer.allocate(from == 0 ? 0 : MAX_CONTINUATION_BYTES);
        file.position(from).read(head);
        head.flip();
        while (head.hasRemaining() && (head.get() & 0xC0) == 0x80) {
            offset++;
        }
        file.position(offset);
    }

    /** Where the next character starts. */
    long offset() {
        return offset;
    }

    int next() throws IOException {
        while (!chars.hasRemaining()) {
            if (lastResult.isError()) {
                throw new BadText(offset, "is not valid UTF-8; save the file as UTF-8");
            }
            if (exhausted) {
                return END;
            }
            decodeMore();
        }
        char first = chars.get();
        if (first == 0) {
            throw new BadText(offset, "is NUL, as in a binary or UTF-16 file; save the file as UTF-8 text");
        }
        int codePoint = Character.isHighSurrogate(first) ? Character.toCodePoint(first, chars.get()) : first;
        offset += codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
        return codePoint;
    }

    private void decodeMore() throws IOException {
        exhausted = file.read(bytes) < 0;
        lastResult = decoder.decode(bytes.flip(), chars.clear(), exhausted);
        bytes.compact();
        chars.flip();
    }
}
