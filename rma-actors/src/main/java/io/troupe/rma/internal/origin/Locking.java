package io.troupe.rma.internal.origin;

import io.troupe.rma.internal.transport.WindowOperation;
import io.troupe.runtime.Status;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.List;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one target's lock, or every target's. Those are taken in rank order, one at a time, so that it cannot deadlock
 * with ranks that take several in that order.
 */
public final class Locking extends WindowOperation {
    private static final Logger LOG = LoggerFactory.getLogger(Locking.class);

    private final List<TargetQueue> queues;
    private final Epochs epochs;
    private final boolean exclusive;
    private final boolean all;
    private final int first;
    private int current;
    private int abandonedBy = -1;

    /** For {@link #NO_TARGET} it takes all that are not lost. */
    Locking(Channel channel, List<TargetQueue> queues, Epochs epochs, int target, boolean exclusive) {
        super(channel, target == NO_TARGET ? "lockAll" : "lock", target);
        this.queues = queues;
        this.epochs = epochs;
        this.exclusive = exclusive;
        this.all = target == NO_TARGET;
        this.first = all ? 0 : target;
        this.current = first - 1;
    }

    /** Once it has ended well: a rank that left while it held one of the locks. */
    public OptionalInt abandonedBy() {
        return abandonedBy < 0 ? OptionalInt.empty() : OptionalInt.of(abandonedBy);
    }

    @Override
    protected void begin() {
        askNext();
    }

    private void askNext() {
        int last = all ? channel().size() - 1 : first;
        while (current < last) {
            TargetQueue queue = queues.get(++current);
            Failure failure = queue.failure();
            if (failure == null) {
                queue.askForLock(this, exclusive);
                return;
            }
            if (!all) {
                fail(failure);
                return;
            }
        }
        complete(Status.EMPTY);
    }

    void onGrant(int abandoner) {
        if (abandoner >= 0 && abandoner < channel().size()) {
            abandonedBy = abandoner;
            LOG.warn(
                    "{}: {} left while it held rank {}'s lock, so its updates there may be unfinished",
                    describe(),
                    channel().peers().nameOf(abandoner),
                    current);
        }
        askNext();
    }

    void onTargetFailed(Failure why) {
        if (all && why.reason() == Reason.RANK_LOST) {
            askNext();
        } else {
            fail(why);
        }
    }

    @Override
    protected void letGo() {
        boolean held = failure() == null;
        for (int target = first; !held && target <= current; target++) {
            queues.get(target).withdrawLock();
        }
        epochs.endLock(all ? NO_TARGET : first, held);
    }

    @Override
    public String awaitedResource() {
        return "lock";
    }

    @Override
    public List<Integer> waitingFor() {
        return current < first ? List.of() : List.of(current);
    }
}
