package io.troupe.datatypes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;

/** Memory of a random kind that starts with given bytes, and can be read back without the code under test. */
record Region(Data whole, Supplier<byte[]> contents) {
    /** The datatypes of Java's primitives, other than boolean, which cannot hold every byte. */
    static final List<Datatype> NUMBERS = List.of(
            Datatype.BYTE, Datatype.SHORT, Datatype.CHAR, Datatype.INT, Datatype.LONG, Datatype.FLOAT, Datatype.DOUBLE);

    /** Random bytes, a whole number of longs and at least {@code length}. */
    static byte[] noise(Random random, long length) {
        byte[] bytes = new byte[Math.toIntExact((length + 7) / 8 * 8)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** An array, a heap or direct buffer with something before its position, or a concatenation of such. */
    static Region draw(Random random, Datatype element, byte[] bytes, boolean mayBeReadOnly) {
        if (random.nextInt(4) == 0) {
            return concatenation(random, element, bytes, mayBeReadOnly);
        }
        if (random.nextInt(3) == 0) {
            return array(element, bytes);
        }
        boolean readOnly = mayBeReadOnly && random.nextBoolean();
        int lead = random.nextInt(9);
        ByteBuffer store = random.nextBoolean()
                ? ByteBuffer.allocateDirect(lead + bytes.length)
                : ByteBuffer.allocate(lead + bytes.length);
        store.put(lead, bytes).position(lead);
        ByteBuffer shown = (readOnly ? store.asReadOnlyBuffer() : store).order(LITTLE_ENDIAN);
        return new Region(Data.of(viewer(element).apply(shown)), () -> {
            byte[] now = new byte[bytes.length];
            store.get(lead, now);
            return now;
        });
    }

    /** Two regions end to end, either of which may be empty or a concatenation itself. */
    private static Region concatenation(Random random, Datatype element, byte[] bytes, boolean mayBeReadOnly) {
        int size = (int) element.size();
        int cut = size * random.nextInt(bytes.length / size + 1);
        Region head = draw(random, element, Arrays.copyOf(bytes, cut), mayBeReadOnly);
        Region tail = draw(random, element, Arrays.copyOfRange(bytes, cut, bytes.length), mayBeReadOnly);
        return new Region(
                Data.concat(List.of(head.whole, tail.whole)),
                () -> ByteBuffer.allocate(bytes.length)
                        .put(head.contents.get())
                        .put(tail.contents.get())
                        .array());
    }

    private static Function<ByteBuffer, Buffer> viewer(Datatype element) {
        List<Function<ByteBuffer, Buffer>> viewers = List.of(
                bytes -> bytes,
                ByteBuffer::asShortBuffer,
                ByteBuffer::asCharBuffer,
                ByteBuffer::asIntBuffer,
                ByteBuffer::asLongBuffer,
                ByteBuffer::asFloatBuffer,
                ByteBuffer::asDoubleBuffer);
        return viewers.get(NUMBERS.indexOf(element));
    }

    static Region array(Datatype element, byte[] bytes) {
        Class<?> primitive = List.of(
                        byte.class, short.class, char.class, int.class, long.class, float.class, double.class)
                .get(NUMBERS.indexOf(element));
        Object array = Array.newInstance(primitive, (int) (bytes.length / element.size()));
        Buffer elements = viewer(element).apply(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN));
        call(elements.getClass().getSuperclass(), elements, "get", array);
        return new Region((Data) call(Data.class, null, "of", array), () -> {
            ByteBuffer now = ByteBuffer.allocate(bytes.length).order(LITTLE_ENDIAN);
            call(elements.getClass().getSuperclass(), viewer(element).apply(now), "put", array);
            return now.array();
        });
    }

    /** Calls the overload that takes this type of array. */
    private static Object call(Class<?> owner, Object target, String method, Object array) {
        try {
            return owner.getMethod(method, array.getClass()).invoke(target, array);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Items of any type, with their origin at a byte of the region. */
    Data at(long origin, long count, Datatype type) {
        return whole.untyped().at(origin, count, type);
    }
}
