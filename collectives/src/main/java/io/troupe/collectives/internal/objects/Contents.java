package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Serializer;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A collection or map as it travels: first its trait, which is whatever its constructor needs (a comparator, a capacity,
 * an enum type), and then its elements, or its keys and values in turn.
 */
final class Contents {
    private final GuardedInput input;
    private final Object[] parts;

    private Contents(GuardedInput input, Object[] parts) {
        this.input = input;
        this.parts = parts;
    }

    static Serializer<Object> serializer(Function<Contents, Object> rebuild) {
        return Serializers.ofParts(
                Object.class, Contents::snapshot, (input, parts) -> rebuild.apply(new Contents(input, parts)));
    }

    /** One pass, so that the count is true of a concurrent collection, and a synchronized one holds its lock. */
    private static Object[] snapshot(Object container) {
        List<@Nullable Object> parts = new ArrayList<>();
        parts.add(trait(container));
        if (container instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                parts.add(key);
                parts.add(value);
            });
        } else {
            parts.addAll((Collection<?>) container);
        }
        return parts.toArray();
    }

    private static @Nullable Object trait(Object container) {
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        } else if (container instanceof SortedMap<?, ?> map) {
            return map.comparator();
        } else if (container instanceof PriorityQueue<?> queue) {
            return queue.comparator();
        } else if (container instanceof PriorityBlockingQueue<?> queue) {
            return queue.comparator();
        } else if (container instanceof BlockingQueue<?> queue) {
            return (int) Math.min(Integer.MAX_VALUE, (long) queue.size() + queue.remainingCapacity());
        } else if (container instanceof EnumSet<?> set) {
            return Array.newInstance(enumType(set, set), 0);
        } else if (container instanceof EnumMap<?, ?> map) {
            return Array.newInstance(enumType(map, map.keySet()), 0);
        }
        return null;
    }

    private static Class<?> enumType(Object container, Collection<? extends Enum<?>> keys) {
        if (!keys.isEmpty()) {
            return keys.iterator().next().getDeclaringClass();
        }
        // An empty one shows its type only in its serialized form.
        List<Class<?>> mentioned = new ArrayList<>();
        try (ObjectOutputStream spy = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            @Override
            protected void annotateClass(Class<?> type) {
                mentioned.add(type);
            }
        }) {
            spy.writeObject(container);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return mentioned.stream().filter(Class::isEnum).findFirst().orElseThrow();
    }

    List<Object> elements() {
        return Arrays.asList(parts).subList(1, parts.length);
    }

    <C extends Collection<Object>> C into(C collection) {
        collection.addAll(elements());
        return collection;
    }

    <M extends Map<Object, Object>> M into(M map) {
        for (int key = 1; key < parts.length; key += 2) {
            map.put(parts[key], parts[key + 1]);
        }
        return map;
    }

    @SuppressWarnings("unchecked") // A comparator that does not suit the elements throws when it meets them.
    @Nullable
    Comparator<Object> order() {
        return (Comparator<Object>) parts[0];
    }

    /** A queue may have grown between the looks at its capacity and its elements. */
    int capacity() {
        return Math.max((int) parts[0], elements().size());
    }

    /** The capacity of a queue that allocates it all at once. */
    int allocatedCapacity() {
        input.claimEmptySlots(capacity() - elements().size());
        return capacity();
    }

    @SuppressWarnings("unchecked") // EnumSet checks the type and each element.
    <E extends Enum<E>> Object toEnumSet() {
        return into((Collection<Object>) (Collection<?>) EnumSet.noneOf((Class<E>) enumType()));
    }

    @SuppressWarnings("unchecked") // EnumMap checks each key.
    <E extends Enum<E>> Object toEnumMap() {
        return into((Map<Object, Object>) (Map<?, ?>) new EnumMap<>((Class<E>) enumType()));
    }

    private Class<?> enumType() {
        return parts[0].getClass().getComponentType().asSubclass(Enum.class);
    }
}
