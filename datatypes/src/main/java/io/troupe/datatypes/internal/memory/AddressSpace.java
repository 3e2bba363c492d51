package io.troupe.datatypes.internal.memory;

import io.troupe.datatypes.internal.memory.Memory.Holds;
import org.jspecify.annotations.Nullable;

/** Bytes with addresses from {@link #start} to {@link #end}: one {@link Memory}, or several laid end to end. */
public interface AddressSpace {
    long start();

    long end();

    Primitive primitive();

    Holds holds();

    /** Spaces with the same identity give a byte the same address. Two buffer objects over one direct region differ. */
    Object identity();

    /** What it is that may not be written, such as "a read-only buffer"; or null if it may be. */
    @Nullable
    String unwritable();

    /** The same bytes, open to elements of every type. */
    AddressSpace untyped();
}
