package io.troupe.collectives.internal.algorithm.model;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs the k-th send from one rank to another with the k-th receive, whichever of them comes first. */
public final class Rendezvous<T> {
    private record Waiting<T>(boolean sends, Deque<T> queue) {}

    private final int size;
    private final Map<Integer, Waiting<T>> waiting = new HashMap<>();

    public Rendezvous(int size) {
        this.size = size;
    }

    /** Returns the other side's offer if that is waiting; otherwise this one waits. */
    public @Nullable T offer(int from, int to, boolean isSend, T offer) {
        int pair = from * size + to;
        Waiting<T> line = waiting.computeIfAbsent(pair, unused -> new Waiting<>(isSend, new ArrayDeque<>(1)));
        if (line.sends() == isSend) {
            line.queue().add(offer);
            return null;
        }
        T other = line.queue().remove();
        if (line.queue().isEmpty()) {
            waiting.remove(pair);
        }
        return other;
    }
}
