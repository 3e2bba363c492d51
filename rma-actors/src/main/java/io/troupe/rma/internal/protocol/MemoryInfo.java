package io.troupe.rma.internal.protocol;

import io.troupe.datatypes.internal.layout.Layout;
import io.troupe.datatypes.internal.memory.Memory.Holds;
import io.troupe.datatypes.internal.memory.Primitive;
import io.troupe.datatypes.internal.view.View;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What origins know of a rank's memory. They check an operation against it before sending, and the target again.
 *
 * @param unit the bytes in one step of displacement; 0 for a dynamic window, whose memory only the target knows
 * @param file the name of the file that holds it, if the ranks of its host can map it
 */
@SuppressWarnings("EnumOrdinal") // Ranks of one world run the same version.
public record MemoryInfo(
        long bytes,
        int unit,
        Holds holds,
        Primitive primitive,
        @Nullable UUID file) {
    public static final MemoryInfo DYNAMIC = new MemoryInfo(0, 0, Holds.ANYTHING, Primitive.BYTE, null);

    /** How many longs it travels as. */
    public static final int WORDS = 6;

    public static MemoryInfo of(View memory, int unit) {
        return new MemoryInfo(memory.bytes(), unit, memory.holds(), memory.primitive(), null);
    }

    public MemoryInfo in(UUID name) {
        return new MemoryInfo(bytes, unit, holds, primitive, name);
    }

    public static MemoryInfo decode(long[] words, int at) {
        return new MemoryInfo(
                words[at],
                (int) words[at + 1],
                Holds.values()[(int) words[at + 2]],
                Primitive.values()[(int) words[at + 3]],
                words[at + 4] == 0 ? null : new UUID(words[at + 4], words[at + 5]));
    }

    public long[] encode() {
        // The high half of a random UUID holds its version, and so is never 0.
        UUID name = file == null ? new UUID(0, 0) : file;
        return new long[] {
            bytes,
            unit,
            holds.ordinal(),
            primitive.ordinal(),
            name.getMostSignificantBits(),
            name.getLeastSignificantBits()
        };
    }

    public boolean isDynamic() {
        return unit == 0;
    }

    /** Null if the items' span lies inside, at both ends, and the memory can hold their elements. */
    public @Nullable Refusal check(long displacement, long count, Layout layout) {
        long span = layout.span(count);
        long low;
        try {
            low = Math.addExact(Math.multiplyExact(displacement, unit), layout.gap(count));
        } catch (ArithmeticException e) {
            return new Refusal(true, items(displacement, count, layout) + " lies beyond the reach of a long");
        }
        if (low < 0 || span > bytes - low) {
            return new Refusal(
                    true,
                    "%s needs %d bytes from byte %d on, but the window has %d bytes"
                            .formatted(items(displacement, count, layout), span, low, bytes));
        }
        if (!View.suits(holds, primitive, layout)) {
            String memory = holds == Holds.SINGLE_BYTES ? "a BIG_ENDIAN ByteBuffer" : primitive + "s";
            return new Refusal(false, "the window is over " + memory + ", which cannot hold " + layout);
        }
        return null;
    }

    private String items(long displacement, long count, Layout layout) {
        return count + " x " + layout + " at displacement " + displacement + " (unit " + unit + ")";
    }
}
