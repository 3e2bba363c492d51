package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stand-ins for those of Kryo's serializers that believe a length, or reach into the JDK. */
final class Serializers {
    private Serializers() {}

    /** An array of references. */
    static Serializer<Object> array(Class<?> component) {
        return ofParts(
                Object[].class,
                array -> array,
                count -> (Object[]) Array.newInstance(component, count),
                (in, all) -> all);
    }

    /** A value that is taken apart into other values, and made anew from them. */
    static <T> Serializer<Object> ofParts(
            Class<T> type, Function<T, @Nullable Object[]> parts, BiFunction<GuardedInput, Object[], Object> whole) {
        return ofParts(type, parts, Object[]::new, whole);
    }

    private static <T> Serializer<Object> ofParts(
            Class<T> type,
            Function<T, @Nullable Object[]> parts,
            Function<Integer, Object[]> room,
            BiFunction<GuardedInput, Object[], Object> whole) {
        return new Serializer<>() {
            @Override
            public void write(Kryo kryo, Output output, Object value) {
                Object[] all = parts.apply(type.cast(value));
                output.writeVarInt(all.length, true);
                for (Object part : all) {
                    kryo.writeClassAndObject(output, part);
                }
            }

            @Override
            public Object read(Kryo kryo, Input input, Class<?> unused) {
                GuardedInput guarded = (GuardedInput) input;
                Object[] all = room.apply(guarded.readCount());
                for (int i = 0; i < all.length; i++) {
                    all[i] = kryo.readClassAndObject(input);
                }
                return whole.apply(guarded, all);
            }
        };
    }

    /** For a type that only ever names an array's component. */
    static Serializer<Object> none(Class<?> type) {
        String why = "a bare " + type.getName() + " cannot travel";
        return new Serializer<>() {
            @Override
            public void write(Kryo kryo, Output output, Object value) {
                throw new Refusal(why);
            }

            @Override
            public Object read(Kryo kryo, Input input, Class<?> unused) {
                throw new Refusal(why);
            }
        };
    }
}
