package io.troupe.runtime.internal.wire;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Messages that wait at their sender, because the peer holds as many offers as it will. Each channel's tagged messages,
 * and each collective's, wait apart and may still have a few offers out. So a flood of one holds up no other.
 */
final class HeldMessages {
    private static final long TAGGED = -1;

    private record Key(long context, long collective) {}

    private static final class Backlog {
        final ArrayDeque<Queued> waiting = new ArrayDeque<>();
        final Set<Outgoing> offered = new HashSet<>();
    }

    private final FlowLimits limits;
    private final Map<Key, Backlog> backlogs = new LinkedHashMap<>();

    HeldMessages(FlowLimits limits) {
        this.limits = limits;
    }

    boolean isEmpty() {
        return backlogs.isEmpty();
    }

    int size() {
        return backlogs.values().stream()
                .mapToInt(backlog -> backlog.waiting.size())
                .sum();
    }

    /** Holds the message if the peer is {@code full}, or if an earlier one that it may not overtake is held. */
    boolean hold(Outgoing message, boolean full) {
        Key key = keyOf(message);
        Backlog backlog = full ? backlogs.computeIfAbsent(key, absent -> new Backlog()) : backlogs.get(key);
        return backlog != null && backlog.waiting.add(message);
    }

    /** Holds a notice that must not overtake a channel's tagged messages, if any of those is held. */
    boolean hold(long context, Queued.EncodedNotice notice) {
        Backlog backlog = backlogs.get(new Key(context, TAGGED));
        return backlog != null && backlog.waiting.add(notice);
    }

    /** Hands over what may now be sent, given how many messages the peer may be holding. */
    void release(int unreceived, Consumer<Queued> send) {
        int count = unreceived;
        for (Backlog backlog : backlogs.values()) {
            for (Queued next = backlog.waiting.peek(); next != null; next = backlog.waiting.peek()) {
                if (next instanceof Outgoing message && !message.isOver()) {
                    boolean extra = count >= limits.offers();
                    if (extra
                            && (count >= 2 * limits.offers() || backlog.offered.size() >= limits.offersPerChannel())) {
                        break;
                    }
                    if (extra) {
                        backlog.offered.add(message);
                    }
                    count++;
                }
                send.accept(backlog.waiting.remove());
            }
        }
        backlogs.values().removeIf(backlog -> backlog.waiting.isEmpty() && backlog.offered.isEmpty());
    }

    void onEnded(Outgoing message) {
        Backlog backlog = backlogs.get(keyOf(message));
        if (backlog != null) {
            backlog.offered.remove(message);
        }
    }

    void drainTo(Collection<Queued> all) {
        backlogs.values().forEach(backlog -> all.addAll(backlog.waiting));
        backlogs.clear();
    }

    private static Key keyOf(Outgoing message) {
        return new Key(message.context, message.call == 0 ? TAGGED : message.tag);
    }
}
