package io.troupe.collectives.io.internal;

import java.io.IOException;

/** Work that a rank does by itself, and that may fail. */
@FunctionalInterface
interface Step {
    void run() throws IOException;
}
