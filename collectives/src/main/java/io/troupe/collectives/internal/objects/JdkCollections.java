package io.troupe.collectives.internal.objects;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How each of the JDK's collections is made anew. A public class arrives as itself. The JDK's private ones differ from
 * release to release, so they travel by family, and arrive as a copy with the same interface and order.
 */
@SuppressWarnings("JdkObsolete") // The sender chose the class.
final class JdkCollections {
    private static final Predicate<String> UNMODIFIABLE = Pattern.compile(
                    "ImmutableCollections\\$|Collections\\$(Unmodifiable|Empty|Singleton|Copies)")
            .asPredicate();
    private static final Predicate<String> SYNCHRONIZED =
            Pattern.compile("Collections\\$Synchronized").asPredicate();
    private static final Predicate<String> VIEW =
            Pattern.compile("\\$|\\.ReverseOrder").asPredicate();

    private JdkCollections() {}

    /** The first that covers a class takes it. */
    static Stream<BuiltIn> all() {
        return Stream.of(collections(), maps(), unmodifiable(), synchronizedOnes(), views())
                .flatMap(Function.identity());
    }

    private static Stream<BuiltIn> collections() {
        return Stream.of(
                exactly(ArrayList.class, JdkCollections::list),
                exactly(LinkedList.class, c -> new LinkedList<>(c.elements())),
                exactly(ArrayDeque.class, c -> new ArrayDeque<>(c.elements())),
                exactly(Vector.class, c -> new Vector<>(c.elements())),
                exactly(Stack.class, c -> c.into(new Stack<>())),
                exactly(HashSet.class, c -> new HashSet<>(c.elements())),
                exactly(LinkedHashSet.class, JdkCollections::set),
                exactly(TreeSet.class, JdkCollections::sortedSet),
                exactly(PriorityQueue.class, c -> c.into(new PriorityQueue<>(c.order()))),
                exactly(CopyOnWriteArrayList.class, c -> new CopyOnWriteArrayList<>(c.elements())),
                exactly(CopyOnWriteArraySet.class, c -> new CopyOnWriteArraySet<>(c.elements())),
                exactly(ConcurrentLinkedQueue.class, c -> new ConcurrentLinkedQueue<>(c.elements())),
                exactly(ConcurrentLinkedDeque.class, c -> new ConcurrentLinkedDeque<>(c.elements())),
                exactly(ConcurrentSkipListSet.class, c -> c.into(new ConcurrentSkipListSet<>(c.order()))),
                exactly(ConcurrentHashMap.KeySetView.class, c -> c.into(ConcurrentHashMap.newKeySet())),
                exactly(LinkedTransferQueue.class, c -> new LinkedTransferQueue<>(c.elements())),
                exactly(LinkedBlockingQueue.class, c -> c.into(new LinkedBlockingQueue<>(c.capacity()))),
                exactly(LinkedBlockingDeque.class, c -> c.into(new LinkedBlockingDeque<>(c.capacity()))),
                exactly(ArrayBlockingQueue.class, c -> c.into(new ArrayBlockingQueue<>(c.allocatedCapacity()))),
                exactly(PriorityBlockingQueue.class, c -> c.into(new PriorityBlockingQueue<>(1, c.order()))),
                family(EnumSet.class, name -> true, Contents::toEnumSet));
    }

    private static Stream<BuiltIn> maps() {
        return Stream.of(
                exactly(HashMap.class, c -> c.into(new HashMap<>())),
                exactly(LinkedHashMap.class, JdkCollections::map),
                exactly(TreeMap.class, JdkCollections::sortedMap),
                exactly(IdentityHashMap.class, c -> c.into(new IdentityHashMap<>())),
                exactly(WeakHashMap.class, c -> c.into(new WeakHashMap<>())),
                exactly(Hashtable.class, c -> c.into(new Hashtable<>())),
                exactly(Properties.class, c -> c.into(new Properties())),
                exactly(EnumMap.class, Contents::toEnumMap),
                exactly(ConcurrentHashMap.class, c -> c.into(new ConcurrentHashMap<>())),
                exactly(ConcurrentSkipListMap.class, JdkCollections::skipList));
    }

    private static Stream<BuiltIn> unmodifiable() {
        return Stream.of(
                family(SortedSet.class, UNMODIFIABLE, c -> Collections.unmodifiableNavigableSet(sortedSet(c))),
                family(Set.class, UNMODIFIABLE, c -> Collections.unmodifiableSet(set(c))),
                family(Collection.class, UNMODIFIABLE, c -> Collections.unmodifiableList(list(c))),
                family(SortedMap.class, UNMODIFIABLE, c -> Collections.unmodifiableNavigableMap(sortedMap(c))),
                family(Map.class, UNMODIFIABLE, c -> Collections.unmodifiableMap(map(c))));
    }

    private static Stream<BuiltIn> synchronizedOnes() {
        return Stream.of(
                family(SortedSet.class, SYNCHRONIZED, c -> Collections.synchronizedNavigableSet(sortedSet(c))),
                family(Set.class, SYNCHRONIZED, c -> Collections.synchronizedSet(set(c))),
                family(Collection.class, SYNCHRONIZED, c -> Collections.synchronizedList(list(c))),
                family(SortedMap.class, SYNCHRONIZED, c -> Collections.synchronizedNavigableMap(sortedMap(c))),
                family(Map.class, SYNCHRONIZED, c -> Collections.synchronizedMap(map(c))));
    }

    /** Key sets, sublists, {@code Arrays.asList} and the like. */
    private static Stream<BuiltIn> views() {
        return Stream.of(
                family(SortedSet.class, VIEW, JdkCollections::sortedSet),
                family(Set.class, VIEW, JdkCollections::set),
                family(Queue.class, VIEW, c -> new LinkedList<>(c.elements())),
                family(Collection.class, VIEW, JdkCollections::list),
                family(ConcurrentNavigableMap.class, VIEW, JdkCollections::skipList),
                family(SortedMap.class, VIEW, JdkCollections::sortedMap),
                family(Map.class, VIEW, JdkCollections::map));
    }

    private static List<Object> list(Contents contents) {
        return new ArrayList<>(contents.elements());
    }

    private static Set<Object> set(Contents contents) {
        return new LinkedHashSet<>(contents.elements());
    }

    private static NavigableSet<Object> sortedSet(Contents contents) {
        return contents.into(new TreeSet<>(contents.order()));
    }

    private static Map<Object, Object> map(Contents contents) {
        return contents.into(new LinkedHashMap<>());
    }

    private static NavigableMap<Object, Object> sortedMap(Contents contents) {
        return contents.into(new TreeMap<>(contents.order()));
    }

    private static Map<Object, Object> skipList(Contents contents) {
        return contents.into(new ConcurrentSkipListMap<>(contents.order()));
    }

    private static BuiltIn exactly(Class<?> type, Function<Contents, Object> rebuild) {
        return BuiltIn.exactly(type, Contents.serializer(rebuild));
    }

    private static BuiltIn family(Class<?> type, Predicate<String> names, Function<Contents, Object> rebuild) {
        return BuiltIn.family(type, names, Contents.serializer(rebuild));
    }
}
