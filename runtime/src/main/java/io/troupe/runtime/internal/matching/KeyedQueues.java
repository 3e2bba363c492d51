package io.troupe.runtime.internal.matching;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue for each key, from which any entry can also be removed in constant time. */
final class KeyedQueues<T> {
    /** The oldest entry of each circular list. */
    private final Map<Long, Entry<T>> heads = new HashMap<>();

    /** Usually there is one list. Its head is kept here, which spares a small receive the map and its allocations. */
    private @Nullable Entry<T> firstHead;

    static final class Entry<T> {
        final T value;
        private final long key;
        private Entry<T> previous = this;
        private Entry<T> next = this;

        Entry(long key, T value) {
            this.key = key;
            this.value = value;
        }
    }

    boolean isEmpty() {
        return firstHead == null && heads.isEmpty();
    }

    Entry<T> add(long key, T value) {
        return add(new Entry<>(key, value));
    }

    /** The entry is new, or has been removed. */
    Entry<T> add(Entry<T> entry) {
        long key = entry.key;
        Entry<T> head = head(key);
        if (head == null && firstHead == null) {
            firstHead = entry;
        } else if (head == null) {
            heads.put(key, entry);
        } else {
            entry.previous = head.previous;
            entry.next = head;
            head.previous.next = entry;
            head.previous = entry;
        }
        return entry;
    }

    @Nullable
    T oldest(long key) {
        Entry<T> head = head(key);
        return head == null ? null : head.value;
    }

    private @Nullable Entry<T> head(long key) {
        if (firstHead != null && firstHead.key == key) {
            return firstHead;
        }
        return heads.isEmpty() ? null : heads.get(key);
    }

    void remove(Entry<T> entry) {
        boolean last = entry.next == entry;
        if (entry == firstHead) {
            firstHead = last ? null : entry.next;
        } else if (last) {
            heads.remove(entry.key);
        } else {
            heads.replace(entry.key, entry, entry.next);
        }
        if (!last) {
            entry.previous.next = entry.next;
            entry.next.previous = entry.previous;
            entry.previous = entry;
            entry.next = entry;
        }
    }
}
