package io.troupe.runtime.internal.wire;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What waits for room in a link, in order. It knows what a new message would have to wait behind. */
final class EnvelopeQueue {
    private final ArrayDeque<Queued> items = new ArrayDeque<>();
    private final Map<Long, Integer> messagesByContext = new HashMap<>();
    private int others;

    boolean isEmpty() {
        return items.isEmpty();
    }

    /** A message may pass those of other channels, and nothing else. */
    boolean mayPass(Outgoing message) {
        return items.isEmpty() || (others == 0 && !messagesByContext.containsKey(message.context));
    }

    void add(Queued item) {
        items.add(item);
        count(item, 1);
    }

    @Nullable
    Queued peek() {
        return items.peek();
    }

    Queued remove() {
        Queued item = items.remove();
        count(item, -1);
        return item;
    }

    private void count(Queued item, int change) {
        if (item instanceof Outgoing message) {
            messagesByContext.merge(
                    message.context, change, (before, more) -> before + more == 0 ? null : before + more);
        } else {
            others += change;
        }
    }
}
