package io.troupe.runtime.internal.node;

import io.troupe.runtime.internal.protocol.ControlMessage;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Tells the other members that one has left, until each has answered or the time is up. */
final class Farewell {

    private final ControlMessage.NoMember news;
    private final Set<NodeId> untold;
    private final long deadlineNanos;

    final CompletableFuture<Void> told = new CompletableFuture<>();

    Farewell(ControlMessage.NoMember news, List<NodeId> members, long deadlineNanos) {
        this.news = news;
        this.untold = new LinkedHashSet<>(members);
        this.deadlineNanos = deadlineNanos;
    }

    void onAnswer(String name, NodeId from) {
        if (name.equals(news.name()) && untold.remove(from) && untold.isEmpty()) {
            told.complete(null);
        }
    }

    void onTime(ControlPlane control, long nowNanos) {
        if (untold.isEmpty() || nowNanos - deadlineNanos >= 0) {
            told.complete(null);
        } else {
            untold.forEach(node -> control.send(node, news));
        }
    }
}
