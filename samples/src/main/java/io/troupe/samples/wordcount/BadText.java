package io.troupe.samples.wordcount;

import java.io.IOException;

/** A file's contents cannot be counted. */
final class BadText extends IOException {
    BadText(long offset, String what) {
        super("byte " + offset + " " + what);
    }
}
