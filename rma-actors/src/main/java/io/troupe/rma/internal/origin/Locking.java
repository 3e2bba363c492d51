package io.troupe.rma.internal.origin;

import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.List;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one target's lock, or every target's. Those are taken in rank order, one at a time, so that it cannot deadlock
 * with ranks that take several in that order.
 */
public final class Locking extends Wait {
    private static final Logger LOG = LoggerFactory.getLogger(Locking.class);

    private final Origin origin;
    private final boolean exclusive;
    private final boolean all;
    private final int first;
    private int current;
    private long ticket;
    private int abandonedBy = -1;

    /** For {@link #NO_TARGET} it takes all that are not lost. */
    Locking(Origin origin, Channel channel, int target, boolean exclusive) {
        super(channel, target == NO_TARGET ? "lockAll" : "lock", target);
        this.origin = origin;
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
    protected void onStart() {
        askNext();
    }

    private void askNext() {
        int last = all ? channel().size() - 1 : first;
        while (current < last) {
            Lane lane = origin.lane(++current);
            Failure failure = lane.failure();
            if (failure == null) {
                lane.awaitLock(this);
                ticket = origin.askForLock(current, exclusive);
                lane.pump();
                return;
            }
            if (!all) {
                fail(failure);
                return;
            }
        }
        complete(Status.EMPTY);
    }

    void onGrant(long granted, int abandoner) {
        if (granted != ticket) {
            return;
        }
        if (abandoner >= 0 && abandoner < channel().size()) {
            abandonedBy = abandoner;
            LOG.warn(
                    "{}: {} left while it held rank {}'s lock, so its updates there may be unfinished",
                    describe(),
                    channel().nameOf(abandoner),
                    current);
        }
        origin.lane(current).awaitLock(null);
        askNext();
    }

    void onTargetFailed(Failure why) {
        origin.lane(current).awaitLock(null);
        if (all) {
            askNext();
        } else {
            fail(why);
        }
    }

    @Override
    protected void onEnd() {
        boolean held = failure() == null;
        for (int target = first; !held && target <= current; target++) {
            origin.lane(target).awaitLock(null);
            origin.withdraw(target);
            origin.lane(target).pump();
        }
        origin.onLockingEnded(all ? NO_TARGET : first, held);
    }

    @Override
    public OptionalInt awaitedLock() {
        return current < first ? OptionalInt.empty() : OptionalInt.of(current);
    }

    @Override
    public List<Integer> waitingFor() {
        return awaitedLock().stream().boxed().toList();
    }
}
