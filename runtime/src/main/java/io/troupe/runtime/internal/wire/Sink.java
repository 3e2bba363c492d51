package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;

/** Where a message goes, piece by piece and in order, straight out of the link. */
public interface Sink {
    void write(long at, View from, long fromAt, long bytes);
}
