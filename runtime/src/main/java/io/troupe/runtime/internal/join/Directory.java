package io.troupe.runtime.internal.join;

import io.troupe.runtime.internal.protocol.ClusterView;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.rank.ControlPlane;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Which members of the cluster run Troupe. The others are only ever asked that, and never sent a message that they could
 * not decode or would log as a dead letter.
 */
public final class Directory {
    /** How long a member that says nothing can hold up a join. */
    static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** What is known of one member. */
    enum Answer {
        RUNS_TROUPE,
        DOES_NOT,
        AWAITED
    }

    private final ControlPlane control;
    private final Map<NodeId, Boolean> answers = new HashMap<>();
    private final Map<NodeId, Long> firstAskedNanos = new HashMap<>();
    private ClusterView view = ClusterView.EMPTY;

    public Directory(ControlPlane control) {
        this.control = control;
        answers.put(control.self(), true);
    }

    public ClusterView view() {
        return view;
    }

    public void onView(ClusterView changed) {
        view = changed;
        answers.keySet().removeIf(changed.removed()::containsKey);
        firstAskedNanos.keySet().removeIf(changed.removed()::containsKey);
    }

    public void onIdentified(NodeId node, boolean runsTroupe) {
        answers.merge(node, runsTroupe, Boolean::logicalOr);
    }

    /** As far as is known. It {@link #lookUp looks up} a node that has not said so. */
    public boolean runsTroupe(NodeId node, boolean again, long nowNanos) {
        return lookUp(node, again, nowNanos) == Answer.RUNS_TROUPE;
    }

    /** Whether the node itself has said so. */
    public boolean lacksTroupe(NodeId node) {
        return Boolean.FALSE.equals(answers.get(node));
    }

    /** Asks a node that has never been asked and, if {@code again}, one that may have started Troupe since. */
    Answer lookUp(NodeId node, boolean again, long nowNanos) {
        Boolean answer = answers.get(node);
        if (Boolean.TRUE.equals(answer)) {
            return Answer.RUNS_TROUPE;
        }
        Long askedNanos = firstAskedNanos.putIfAbsent(node, nowNanos);
        if (askedNanos == null || again) {
            control.identify(node);
        }
        return answer == null && (askedNanos == null || nowNanos - askedNanos < SILENCE_NANOS)
                ? Answer.AWAITED
                : Answer.DOES_NOT;
    }

    /**
     * The oldest member that runs Troupe and can be reached. It is empty while an older one has yet to say whether it
     * does. Each that does not lets one more be asked at a time, so a cluster of Troupe's own is asked one question.
     */
    Optional<NodeId> registrar(boolean again, long nowNanos) {
        int mayAwait = 1;
        boolean awaiting = false;
        for (NodeId node : view.members()) {
            Answer answer = view.reaches(node) ? lookUp(node, again, nowNanos) : Answer.DOES_NOT;
            if (answer == Answer.RUNS_TROUPE) {
                return awaiting ? Optional.empty() : Optional.of(node);
            }
            awaiting |= answer == Answer.AWAITED;
            mayAwait += answer == Answer.AWAITED ? -1 : 1;
            if (mayAwait == 0) {
                break;
            }
        }
        return Optional.empty();
    }
}
