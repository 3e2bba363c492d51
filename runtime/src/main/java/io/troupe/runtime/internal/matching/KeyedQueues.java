package io.troupe.runtime.internal.matching;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue for each key, from which any entry can also be removed in constant time. */
final class KeyedQueues<T> {
    /** The oldest entry of each circular list. */
    private final Map<Long, Entry<T>> heads = new HashMap<>();

    static final class Entry<T> {
        final T value;
        private final Long key;
        private Entry<T> previous = this;
        private Entry<T> next = this;

        private Entry(Long key, T value) {
            this.key = key;
            this.value = value;
        }
    }

    boolean isEmpty() {
        return heads.isEmpty();
    }

    Entry<T> add(long key, T value) {
        Entry<T> entry = new Entry<>(key, value);
        Entry<T> head = heads.putIfAbsent(entry.key, entry);
        if (head != null) {
            entry.previous = head.previous;
            entry.next = head;
            head.previous.next = entry;
            head.previous = entry;
        }
        return entry;
    }

    @Nullable
    T oldest(long key) {
        Entry<T> head = heads.get(key);
        return head == null ? null : head.value;
    }

    void remove(Entry<T> entry) {
        if (entry.next == entry) {
            heads.remove(entry.key);
        } else {
            heads.replace(entry.key, entry, entry.next);
            entry.previous.next = entry.next;
            entry.next.previous = entry.previous;
        }
    }
}
