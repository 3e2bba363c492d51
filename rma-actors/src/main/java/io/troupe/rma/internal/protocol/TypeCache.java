package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.layout.LayoutCodec;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** An origin's record of the types that one target knows. The least recently used make way for new ones. */
final class TypeCache {
    private record Known(int slot, int bytes) {}

    private final Map<Layout, Known> known = new LinkedHashMap<>(4, 0.75f, true);
    private final BitSet slots = new BitSet();
    private long bytes;

    /** The layout's slot, after telling the target if need be; for a predefined one, its element's code inverted. */
    @SuppressWarnings("EnumOrdinal") // The wire codes of elements.
    int codeOf(Layout layout, BatchWriter writer) {
        if (layout.equals(Layout.of(layout.element()))) {
            return ~layout.element().ordinal();
        }
        Known type = known.get(layout);
        if (type == null) {
            byte[] encoded = LayoutCodec.encode(layout);
            makeRoom(encoded.length, writer);
            type = new Known(slots.nextClearBit(0), encoded.length);
            known.put(layout, type);
            slots.set(type.slot);
            bytes += type.bytes;
            writer.define(type.slot, encoded);
        }
        return type.slot;
    }

    private void makeRoom(int needed, BatchWriter writer) {
        Iterator<Known> eldest = known.values().iterator();
        while (eldest.hasNext() && (known.size() == Format.TYPE_SLOTS || bytes + needed > Format.TYPE_BYTES)) {
            Known type = eldest.next();
            eldest.remove();
            slots.clear(type.slot);
            bytes -= type.bytes;
            writer.forget(type.slot);
        }
    }
}
