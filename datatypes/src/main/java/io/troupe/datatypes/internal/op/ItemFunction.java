package io.troupe.datatypes.internal.op;

import io.troupe.datatypes.internal.layout.Layout;
import java.nio.ByteBuffer;

/** Sets {@code inout = in op inout} for {@code count} items. Each buffer is their span: its byte 0 is at the gap. */
@FunctionalInterface
public interface ItemFunction {
    void apply(ByteBuffer in, ByteBuffer inout, int count, Layout layout);
}
