package io.troupe.collectives.internal.objects;

import static io.troupe.collectives.internal.objects.Serializers.ofParts;

import com.esotericsoftware.kryo.Kryo;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in classes other than collections. */
final class JdkValues {

    /** Kryo's own serializers for these have a fixed size, or check a length against the bytes that are left. */
    private static final List<Class<?>> LEFT_TO_KRYO = List.of(
            String.class,
            Integer.class,
            Long.class,
            Double.class,
            Float.class,
            Short.class,
            Byte.class,
            Character.class,
            Boolean.class,
            byte[].class,
            short[].class,
            int[].class,
            long[].class,
            float[].class,
            double[].class,
            char[].class,
            Instant.class,
            Duration.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class);

    private static final List<Class<?>> ARRAY_COMPONENTS = List.of(
            Object.class,
            Number.class,
            Enum.class,
            CharSequence.class,
            Comparable.class,
            Serializable.class,
            Collection.class,
            List.class,
            Set.class,
            SortedSet.class,
            NavigableSet.class,
            Queue.class,
            Deque.class,
            Map.class,
            SortedMap.class,
            NavigableMap.class,
            ConcurrentMap.class,
            Map.Entry.class);

    private JdkValues() {}

    static Stream<JdkType> all() {
        Kryo plain = new Kryo();
        plain.setRegistrationRequired(false);
        return Stream.of(
                        LEFT_TO_KRYO.stream().map(type -> JdkType.exactly(type, plain.getSerializer(type))),
                        ARRAY_COMPONENTS.stream().map(type -> JdkType.exactly(type, Serializers.none(type))),
                        composites())
                .flatMap(Function.identity());
    }

    private static Stream<JdkType> composites() {
        return Stream.of(
                value(boolean[].class, flags -> parts(toBytes(flags)), p -> toBooleans((byte[]) p[0])),
                value(BigInteger.class, n -> parts(n.toByteArray()), p -> new BigInteger((byte[]) p[0])),
                value(
                        BigDecimal.class,
                        n -> parts(n.unscaledValue(), n.scale()),
                        p -> new BigDecimal((BigInteger) p[0], (int) p[1])),
                value(BitSet.class, bits -> parts(bits.toByteArray()), p -> BitSet.valueOf((byte[]) p[0])),
                value(
                        UUID.class,
                        id -> parts(id.getMostSignificantBits(), id.getLeastSignificantBits()),
                        p -> new UUID((long) p[0], (long) p[1])),
                value(
                        Optional.class,
                        maybe -> maybe.stream().toArray(),
                        p -> Stream.of(p).findFirst()),
                JdkType.family(
                        Map.Entry.class,
                        name -> !name.endsWith("SimpleEntry"),
                        ofParts(
                                Map.Entry.class,
                                entry -> parts(entry.getKey(), entry.getValue()),
                                p -> new SimpleImmutableEntry<>(p[0], p[1]))));
    }

    private static <T> JdkType value(
            Class<T> type, Function<T, @Nullable Object[]> parts, Function<Object[], Object> whole) {
        return JdkType.exactly(type, ofParts(type, parts, whole));
    }

    /** Of the primitive arrays, Kryo believes the length of this one alone. */
    private static byte[] toBytes(boolean[] flags) {
        byte[] bytes = new byte[flags.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return bytes;
    }

    private static boolean[] toBooleans(byte[] bytes) {
        boolean[] flags = new boolean[bytes.length];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = bytes[i] != 0;
        }
        return flags;
    }

    private static @Nullable Object[] parts(@Nullable Object... parts) {
        return parts;
    }
}
