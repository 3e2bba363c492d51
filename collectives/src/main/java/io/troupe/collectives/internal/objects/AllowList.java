package io.troupe.collectives.internal.objects;

import io.troupe.runtime.internal.rank.Contexts;
import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** The classes that one rank of a world lets travel by name. A user's class that is refused is never even loaded. */
final class AllowList {
    private static final Pattern JDK_PACKAGES =
            Pattern.compile("java\\.(lang|time|util|util\\.concurrent|util\\.concurrent\\.(atomic|locks))\\.[^.]+");
    private static final List<Class<?>> JDK_KINDS =
            List.of(Collection.class, Map.class, Map.Entry.class, Comparator.class);

    /** What the serialized forms of collections, dates and exceptions are made of. */
    private static final Pattern JDK_PARTS = Pattern.compile(
            "java\\.time\\..*|.*\\.(CollSer|AtomicInteger|StackTraceElement"
                    + "|EnumSet.SerializationProxy|ConcurrentHashMap.Segment|ReentrantLock.*|AbstractQueuedSynchronizer.*)");

    private final Map<String, Class<?>> given = new ConcurrentHashMap<>();
    private final AtomicInteger fingerprint = new AtomicInteger();
    private final List<String> configured;
    private final ClassLoader loader;

    AllowList(List<String> configured, ClassLoader loader) {
        this.configured = configured;
        this.loader = loader;
    }

    /** A sealed type brings the types that it permits, and a class that replaces itself brings its nested classes. */
    void add(Class<?> type) {
        if (type.isArray()) {
            add(type.getComponentType());
        } else if (given.put(type.getName(), type) == null) {
            fingerprint.addAndGet(
                    Long.hashCode(Contexts.derive(0, type.getName().hashCode())));
            if (type.isSealed()) {
                List.of(type.getPermittedSubclasses()).forEach(this::add);
            }
            if (Classes.isReplaced(type)) {
                List.of(type.getDeclaredClasses()).forEach(this::add);
            }
        }
    }

    /** Of the classes that were added, in whatever order. */
    int fingerprint() {
        return fingerprint.get();
    }

    void require(Class<?> type) {
        if (type.isHidden()) {
            throw new CodecException(type.getName() + " is a lambda, which cannot travel; use a record or an enum");
        }
        if (!isSerializableJdkClass(type)) {
            requireName(type.getName());
        }
    }

    /** Loads an allowed class without initialising it. */
    Class<?> resolve(String name) {
        if (!JDK_PACKAGES.matcher(name).matches()) {
            requireName(name);
        }
        Class<?> type = given.get(name);
        try {
            return type != null ? type : Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new CodecException("class " + name + " is allowed, but is not on this rank's class path");
        }
    }

    /** The JDK's classes that travel unasked, in their own serialized form. */
    private static boolean isSerializableJdkClass(Class<?> type) {
        return Serializable.class.isAssignableFrom(type)
                && JDK_PACKAGES.matcher(type.getName()).matches()
                && (JDK_KINDS.stream().anyMatch(kind -> kind.isAssignableFrom(type))
                        || JDK_PARTS.matcher(type.getName()).matches());
    }

    private void requireName(String name) {
        String wholePackage = name.substring(0, name.lastIndexOf('.') + 1) + "*";
        if (!given.containsKey(name) && !configured.contains(name) && !configured.contains(wholePackage)) {
            throw new CodecException("class " + name + " is not allowed; pass it to objects().allow, or list it in "
                    + ObjectSettings.ALLOW);
        }
    }
}
