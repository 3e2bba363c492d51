package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;

/** Packed bytes that a message is read from, piece by piece, straight into the link. */
public interface Source {
    void read(long at, View to, long toAt, long bytes);
}
