package io.troupe.rma.internal.origin;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.call.Movements;
import io.troupe.collectives.internal.engine.Engine;
import io.troupe.collectives.internal.engine.Submission;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A flush of every target and then a barrier. Whoever leaves it knows that all ranks have entered, and that all their
 * operations have been applied; so no later one can reach a target before that target's own fence.
 */
final class Fence extends Flush {
    /** Hears once, just before the fence ends. */
    interface Listener {
        void onEnd(boolean allEntered);
    }

    private final Engine barriers;
    private final Kind kind;
    private final Listener listener;
    private @Nullable Submission barrier;
    private boolean allEntered;

    Fence(Channel channel, String call, Engine barriers, Kind kind, Listener listener) {
        super(channel, call, NO_TARGET);
        this.barriers = barriers;
        this.kind = kind;
        this.listener = listener;
    }

    @Override
    void onAllReached() {
        Operation entered = newBarrier().whole();
        entered.then(() -> {
            allEntered = entered.failure() == null;
            note(entered.failure());
            finish();
        });
        submitBarrier();
    }

    /** The barrier takes its turn all the same, so that the other ranks' fences fail rather than wait. */
    @Override
    public void abandon(Failure why) {
        note(why);
        if (barrier == null) {
            newBarrier().whole().abandon(why);
            submitBarrier();
        } else {
            barrier.whole().abandon(why);
        }
        fail(why);
    }

    private Submission newBarrier() {
        barrier = barriers.collective(Movements.barrier(kind, 0));
        return barrier;
    }

    private void submitBarrier() {
        try {
            Objects.requireNonNull(barrier).run();
        } catch (TroupeException closed) {
            fail(Channel.CLOSED);
        }
    }

    @Override
    protected void onEnd() {
        listener.onEnd(allEntered);
    }

    @Override
    public List<Integer> waitingFor() {
        return barrier == null ? super.waitingFor() : barrier.first().waitingFor();
    }
}
