package io.troupe.datatypes.internal.memory;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A primitive array or a buffer, addressed as little-endian bytes from {@link #start} to {@link #end}. Memory made of
 * bytes is called <em>raw</em>: it can be read at any width and alignment. All other memory is <em>typed</em>.
 */
@SuppressWarnings("EnumOrdinal") // tables indexed by ordinal
public final class Memory implements AddressSpace {
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
    public static final long MAX_BYTES = (long) MAX_ARRAY_LENGTH * Long.BYTES;

    private static final int PHASES = Long.BYTES;
    private static final int VIEW_SLOTS = Primitive.values().length * PHASES;

    /** Which elements a user may lay over the memory. */
    public enum Holds {
        ANYTHING,
        ITS_PRIMITIVE,
        /** A big-endian byte buffer, whose owner would misread anything wider. */
        SINGLE_BYTES
    }

    /** The array, or a private duplicate of a buffer that shows none. */
    final Object store;

    final Primitive primitive;

    /** The only width at which the store can be accessed, or 0 if it is raw. */
    final int grain;

    private final Object identity;
    private final long start;
    private final long end;
    private final Holds holds;
    private @Nullable AtomicReferenceArray<Buffer> views;

    private Memory(Object store, Object identity, Primitive primitive, long start, long end, Holds holds) {
        this.store = store;
        this.identity = identity;
        this.primitive = primitive;
        this.grain = primitive == Primitive.BYTE ? 0 : primitive.size();
        this.start = start;
        this.end = end;
        this.holds = holds;
    }

    /** All of {@code array}, which has {@code length} elements of {@code primitive}. */
    public static Memory ofArray(Object array, Primitive primitive, int length) {
        Holds holds = primitive == Primitive.BYTE ? Holds.ANYTHING : Holds.ITS_PRIMITIVE;
        return new Memory(array, array, primitive, 0, (long) length * primitive.size(), holds);
    }

    /** The elements between the buffer's present position and limit. */
    public static Memory ofRemaining(Buffer buffer) {
        Holds holds = Holds.ITS_PRIMITIVE;
        if (buffer instanceof ByteBuffer bytes) {
            holds = bytes.order() == ByteOrder.LITTLE_ENDIAN ? Holds.ANYTHING : Holds.SINGLE_BYTES;
        }
        return ofBuffer(buffer, buffer, buffer.position(), buffer.limit(), holds);
    }

    /** The buffer's whole capacity, whatever its byte order. */
    public static Memory ofCapacity(ByteBuffer buffer) {
        return ofCapacity(buffer, buffer);
    }

    /** The same, for a buffer that was made from the start of {@code owner}, which is what the user knows it by. */
    static Memory ofCapacity(ByteBuffer buffer, Object owner) {
        return ofBuffer(buffer, owner, 0, buffer.capacity(), Holds.ANYTHING);
    }

    /** Some bytes of a primitive array, open to elements of every type. */
    static Memory ofBytesIn(Object array, long start, long bytes) {
        return new Memory(array, array, Primitive.ofArray(array), start, start + bytes, Holds.ANYTHING);
    }

    private static Memory ofBuffer(Buffer buffer, Object owner, long from, long to, Holds holds) {
        Primitive primitive = Buffers.primitiveOf(buffer);
        int size = primitive.size();
        if (buffer.hasArray()) {
            Object array = buffer.array();
            int offset = buffer.arrayOffset();
            return new Memory(array, array, primitive, (offset + from) * size, (offset + to) * size, holds);
        }
        Buffer own = buffer.duplicate().clear();
        if (own instanceof ByteBuffer bytes) {
            bytes.order(ByteOrder.LITTLE_ENDIAN);
        }
        return new Memory(own, owner, primitive, from * size, to * size, holds);
    }

    /** Zeroed memory in an array of {@code preferred}, or of longs if no such array is long enough. */
    public static Memory allocate(Primitive preferred, long bytes) {
        if (bytes < 0 || bytes > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "cannot allocate " + bytes + " bytes of scratch space; the limit is " + MAX_BYTES);
        }
        Primitive primitive = bytes > (long) MAX_ARRAY_LENGTH * preferred.size() ? Primitive.LONG : preferred;
        Object array = primitive.newArray(primitive.index(bytes + primitive.size() - 1));
        return new Memory(array, array, primitive, 0, bytes, Holds.ANYTHING);
    }

    @Override
    public Memory untyped() {
        primitive.requireHoldsBytes();
        return new Memory(store, identity, primitive, start, end, Holds.ANYTHING);
    }

    @Override
    public Primitive primitive() {
        return primitive;
    }

    @Override
    public long start() {
        return start;
    }

    @Override
    public long end() {
        return end;
    }

    @Override
    public Holds holds() {
        return holds;
    }

    @Override
    public @Nullable String unwritable() {
        return store instanceof Buffer buffer && buffer.isReadOnly() ? "a read-only buffer" : null;
    }

    @Override
    public Object identity() {
        return identity;
    }

    /** Whether the two were made alike of one array or buffer. */
    public boolean isSameAs(Memory other) {
        return identity == other.identity && start == other.start && end == other.end && holds == other.holds;
    }

    public boolean isArrayOf(Primitive wanted) {
        return primitive == wanted && !(store instanceof Buffer);
    }

    /** The array, for memory that {@link #isArrayOf is one}. */
    public Object array() {
        return store;
    }

    boolean raw() {
        return grain == 0;
    }

    /** The bytes from the start of the store's element to {@code at}. */
    int phase(long at) {
        return raw() ? 0 : (int) at & (grain - 1);
    }

    /** A buffer of {@code wanted} in which byte {@code at} begins element {@code wanted.index(at)}. */
    Buffer bufferOf(Primitive wanted, long at) {
        if (primitive == wanted && store instanceof Buffer buffer) {
            return buffer;
        }
        // Threads that race here at worst make a view twice.
        AtomicReferenceArray<Buffer> known = views;
        if (known == null) {
            known = new AtomicReferenceArray<>(VIEW_SLOTS);
            views = known;
        }
        int phase = (int) at & (wanted.size() - 1);
        int slot = wanted.ordinal() * PHASES + phase;
        Buffer view = known.get(slot);
        if (view == null) {
            view = Buffers.view(
                    store instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : (ByteBuffer) store, phase, wanted);
            known.set(slot, view);
        }
        return view;
    }

    @Override
    public String toString() {
        long length = (end - start) / primitive.size();
        return store instanceof Buffer
                ? "a buffer of " + length + " " + primitive + "s"
                : primitive + "[" + length + "]";
    }
}
