package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Serializer;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Classes of the JDK that travel unasked, and in one way.
 *
 * @param type what the receiver gets, or a supertype of that
 * @param covers which of the sender's classes travel so
 * @param serializer keeps no state, as all threads share it
 */
record JdkType(Class<?> type, Predicate<Class<?>> covers, Serializer<?> serializer) {
    private static final Set<String> PACKAGES = Set.of("java.util", "java.util.concurrent");

    static JdkType exactly(Class<?> type, Serializer<?> serializer) {
        return new JdkType(type, type::equals, serializer);
    }

    /** The JDK's own classes that implement {@code type} and whose names pass a test. Most are not public. */
    static JdkType family(Class<?> type, Predicate<String> names, Serializer<?> serializer) {
        return new JdkType(
                type,
                actual -> PACKAGES.contains(actual.getPackageName())
                        && type.isAssignableFrom(actual)
                        && names.test(actual.getName()),
                serializer);
    }
}
