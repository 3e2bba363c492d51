package io.troupe.datatypes.internal.memory;

/**
 * Small arrays, one for each thread and primitive, through which data passes when it cannot move directly. Each use has
 * an instance of its own, because uses nest.
 */
@SuppressWarnings("EnumOrdinal") // tables indexed by ordinal
public final class Staging {
    /** Two of these, and the data that streams through them, fit a first-level cache. */
    public static final int BYTES = 8192;

    private final ThreadLocal<Memory[]> arrays = ThreadLocal.withInitial(() -> new Memory[Primitive.values().length]);

    public Memory of(Primitive primitive) {
        Memory[] mine = arrays.get();
        if (mine[primitive.ordinal()] == null) {
            mine[primitive.ordinal()] = Memory.allocate(primitive, BYTES);
        }
        return mine[primitive.ordinal()];
    }
}
