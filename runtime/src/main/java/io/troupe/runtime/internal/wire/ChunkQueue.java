package io.troupe.runtime.internal.wire;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;

/** The messages whose chunks may be sent. Those of one channel go in order, and the channels take turns. */
final class ChunkQueue {
    private final Map<Long, ArrayDeque<Outgoing>> byContext = new HashMap<>();
    private final ArrayDeque<ArrayDeque<Outgoing>> turns = new ArrayDeque<>();

    boolean isEmpty() {
        return turns.isEmpty();
    }

    void add(Outgoing message) {
        ArrayDeque<Outgoing> messages = byContext.computeIfAbsent(message.context, absent -> new ArrayDeque<>());
        if (messages.isEmpty()) {
            turns.add(messages);
        }
        messages.add(message);
    }

    Outgoing next() {
        return turns.element().element();
    }

    /** A chunk of the next message has been sent, which may have {@code finished} it. */
    void endTurn(boolean finished) {
        ArrayDeque<Outgoing> messages = turns.remove();
        Outgoing message = finished ? messages.remove() : messages.element();
        if (messages.isEmpty()) {
            byContext.remove(message.context);
        } else {
            turns.add(messages);
        }
    }

    void clear() {
        byContext.clear();
        turns.clear();
    }
}
