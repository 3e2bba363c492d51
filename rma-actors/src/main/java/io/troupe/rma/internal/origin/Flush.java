package io.troupe.rma.internal.origin;

import io.troupe.rma.internal.transport.WindowOperation;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.ArrayList;
import java.util.List;

/** Waits for targets to answer. It outlasts a failure until its other goals are reached, as they use its buffers. */
class Flush extends WindowOperation {
    /** As {@link Goal#needed}: the flush fails whenever the target is lost. */
    static final long ALIVE = Long.MAX_VALUE;

    /**
     * The wait for one target to answer a batch.
     *
     * @param needed the flush fails if the target is lost before it has answered this many batches
     */
    record Goal(Flush flush, TargetQueue queue, long batch, long needed) {}

    private final List<Goal> goals = new ArrayList<>(1);
    private boolean reportsRefusals;
    private int unreached;
    private long bytes;

    Flush(Channel channel, String call, int target) {
        super(channel, call, target);
    }

    final void add(TargetQueue queue, long batch, long needed) {
        goals.add(new Goal(this, queue, batch, needed));
    }

    /** Ends an epoch to one target. */
    final void addAllOf(TargetQueue queue) {
        reportRefusals();
        add(queue, queue.seal(), queue.sealed());
    }

    /** It also throws for operations, made without a request, that its targets have refused. */
    final void reportRefusals() {
        reportsRefusals = true;
    }

    final void setBytes(long moved) {
        bytes = moved;
    }

    @Override
    public final long bytes() {
        return bytes;
    }

    @Override
    protected void begin() {
        unreached = goals.size();
        if (unreached == 0) {
            onAllReached();
        }
        for (Goal goal : goals) {
            if (goal.queue.hasReached(goal.batch)) {
                onReached(goal);
            } else {
                goal.queue.watch(goal);
            }
        }
    }

    /** Its operations take effect in any case, so it finishes unless that needs a target's program. */
    @Override
    protected void giveUp(Failure why) {
        if (goals.stream().anyMatch(goal -> goal.queue.awaitsPost())) {
            fail(why);
        }
    }

    final void onReached(Goal goal) {
        if (isDone()) {
            return;
        }
        TargetQueue queue = goal.queue;
        if (queue.failure() != null && queue.answered() < goal.needed) {
            note(queue.failure());
            if (reportsRefusals) {
                queue.onFailureReported();
            }
        }
        if (reportsRefusals) {
            note(queue.takeRefusal());
        }
        if (--unreached == 0) {
            onAllReached();
        }
    }

    void onAllReached() {
        finish();
    }

    @Override
    public final List<Integer> waitingFor() {
        return goals.stream()
                .filter(goal -> !goal.queue.hasReached(goal.batch))
                .map(goal -> goal.queue.target())
                .toList();
    }
}
