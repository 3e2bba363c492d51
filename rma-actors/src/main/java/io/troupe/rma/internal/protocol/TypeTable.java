package io.troupe.rma.internal.protocol;

import static io.troupe.rma.internal.protocol.BatchReader.check;

import io.troupe.datatypes.internal.layout.Element;
import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.layout.LayoutCodec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The types that one origin has sent to this target: the other end of its {@link TypeCache}. */
final class TypeTable {
    private record Known(Layout layout, int bytes) {}

    private final Map<Integer, Known> known = new HashMap<>();
    private ByteArrayOutputStream unfinished = new ByteArrayOutputStream(0);
    private long bytes;

    Layout layoutOf(int code) {
        if (code < 0) {
            Element element = Element.ofOrdinal(~code);
            check(element != Element.MIXED, "predefined type", ~code);
            return Layout.of(element);
        }
        return existing(code).layout;
    }

    void define(int slot, long totalBytes, long at, byte[] from, int fromAt, int length) {
        check(slot >= 0 && slot < Format.TYPE_SLOTS && !known.containsKey(slot), "slot for a new type", slot);
        long room = known.isEmpty() ? LayoutCodec.MAX_BYTES : Format.TYPE_BYTES - bytes;
        check(totalBytes > 0 && totalBytes <= room, "size of a type", totalBytes);
        check(at == unfinished.size() && length <= totalBytes - at, "position in a type", at);
        unfinished.write(from, fromAt, length);
        if (at + length == totalBytes) {
            ByteBuffer encoded = ByteBuffer.wrap(unfinished.toByteArray());
            unfinished = new ByteArrayOutputStream(0);
            known.put(slot, new Known(LayoutCodec.decode(encoded), encoded.capacity()));
            bytes += totalBytes;
        }
    }

    void forget(int slot) {
        bytes -= existing(slot).bytes;
        known.remove(slot);
    }

    private Known existing(int slot) {
        Known type = known.get(slot);
        check(type != null, "type", slot);
        return Objects.requireNonNull(type);
    }
}
