package io.troupe.datatypes.internal.memory;

import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns a {@code java.lang.foreign.MemorySegment} into arrays and buffers over the same bytes. Java 17 cannot name that
 * type, so it is asked by reflection. That happens only here: moving the data then costs what it does for a buffer.
 */
public final class Segments {
    /** A buffer has fewer than 2^31 bytes. This size also cuts no aligned element. */
    private static final long BUFFER_BYTES = 1 << 30;

    private static final String TYPE = "java.lang.foreign.MemorySegment";

    private final Class<?> type;
    private final Object segment;

    private Segments(Object segment) {
        this.type = typeOf(segment);
        this.segment = segment;
    }

    /** At least one memory. Laid end to end, they are the segment's bytes. */
    public static List<Memory> memoriesOf(Object segment) {
        return new Segments(segment).memories();
    }

    private static Class<?> typeOf(Object segment) {
        for (Class<?> own = segment.getClass(); own != null; own = own.getSuperclass()) {
            for (Class<?> implemented : own.getInterfaces()) {
                if (implemented.getName().equals(TYPE)) {
                    return implemented;
                }
            }
        }
        throw new IllegalArgumentException(segment.getClass().getTypeName() + " is not a " + TYPE);
    }

    private List<Memory> memories() {
        if (!(Boolean) call(segment, "isAccessibleBy", List.of(Thread.class), new Thread("any other"))) {
            throw new IllegalArgumentException("a segment of a confined arena cannot be data, as other threads move a"
                    + " call's data too; use Arena.ofShared() or Arena.ofAuto()");
        }
        long bytes = (Long) get("byteSize");
        Optional<?> array = (Optional<?>) get("heapBase");
        if (array.isPresent()) {
            return List.of(Memory.ofBytesIn(array.get(), (Long) get("address"), bytes));
        }
        List<Memory> buffers = new ArrayList<>();
        for (long at = 0; at < bytes || buffers.isEmpty(); at += BUFFER_BYTES) {
            Object slice =
                    call(segment, "asSlice", List.of(long.class, long.class), at, Math.min(BUFFER_BYTES, bytes - at));
            ByteBuffer buffer = (ByteBuffer) call(slice, "asByteBuffer", List.of());
            buffers.add(Memory.ofCapacity(buffer, at == 0 ? segment : buffer));
        }
        return buffers;
    }

    private Object get(String method) {
        return call(segment, method, List.of());
    }

    private Object call(Object target, String method, List<Class<?>> parameters, Object... arguments) {
        try {
            return type.getMethod(method, parameters.toArray(Class<?>[]::new)).invoke(target, arguments);
        } catch (InvocationTargetException refused) {
            throw new IllegalArgumentException(segment + " cannot be data: " + refused.getCause(), refused.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("a segment as data needs Java 22 or later", e);
        }
    }
}
