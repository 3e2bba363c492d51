package io.troupe.collectives.io.internal;

import java.util.Arrays;

/** A buffer that a file keeps between calls. It is only as large as they have needed. */
final class Scratch {
    private byte[] bytes = new byte[0];

    /** The buffer, with what it held before. */
    byte[] atLeast(long length) {
        if (bytes.length < length) {
            bytes = Arrays.copyOf(bytes, Math.toIntExact(length + length / 16));
        }
        return bytes;
    }
}
