package io.troupe.rma.internal.origin;

import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for targets to answer. It outlasts a failure until its other goals are reached, as they use its buffers. */
public class Flush extends Wait {
    private final List<Goal> goals = new ArrayList<>(1);
    private boolean reportsRefusals;
    private boolean waited;
    private int unreached;
    private long bytes;
    private @Nullable Failure noted;

    Flush(Channel channel, String call, int target) {
        super(channel, call, target);
    }

    final void add(Lane lane, long batch, long needed) {
        goals.add(new Goal(this, lane, batch, needed));
    }

    /** It also throws for operations, made without a request, that its targets have refused. */
    final void reportRefusals() {
        reportsRefusals = true;
    }

    /** Once it has ended: whether it found nothing to wait for. */
    public final boolean wasIdle() {
        return !waited;
    }

    final void setBytes(long moved) {
        bytes = moved;
    }

    @Override
    public final long bytes() {
        return bytes;
    }

    /** Its batches leave even if it has been interrupted by now. */
    @Override
    public final void launch() {
        for (Goal goal : goals) {
            goal.lane().pump();
        }
        start();
    }

    @Override
    protected final void onStart() {
        unreached = goals.size();
        if (unreached == 0) {
            onAllReached();
        }
        for (Goal goal : goals) {
            if (goal.lane().hasReached(goal.batch())) {
                onReached(goal);
            } else {
                waited = true;
                goal.lane().watch(goal);
            }
        }
    }

    final void onReached(Goal goal) {
        if (isDone()) {
            return;
        }
        Lane lane = goal.lane();
        if (lane.failure() != null && lane.answered() < goal.needed()) {
            note(lane.failure());
            if (reportsRefusals) {
                lane.onFailureReported();
            }
        }
        if (reportsRefusals) {
            note(lane.takeRefusal());
        }
        if (--unreached == 0) {
            onAllReached();
        }
    }

    /** The first failure is the one that it ends with. */
    final void note(@Nullable Failure why) {
        if (noted == null) {
            noted = why;
        }
    }

    void onAllReached() {
        finish();
    }

    final void finish() {
        if (noted == null) {
            complete(Status.EMPTY);
        } else {
            fail(noted);
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return goals.stream()
                .filter(goal -> !goal.lane().hasReached(goal.batch()))
                .map(goal -> goal.lane().target())
                .toList();
    }
}
