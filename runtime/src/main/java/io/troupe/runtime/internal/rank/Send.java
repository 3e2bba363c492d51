package io.troupe.runtime.internal.rank;

import io.troupe.datatypes.internal.view.View;
import io.troupe.runtime.Status;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.wire.Outgoing;
import io.troupe.runtime.internal.wire.Peer;
import io.troupe.runtime.internal.wire.Source;
import io.troupe.runtime.internal.wire.Transfer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one tagged message. It ends when its memory may be reused and, if synchronous, a receive has matched it. */
public final class Send extends ChannelOperation implements Source, Transfer.Listener {
    private final int destination;
    private final int tag;
    private View from;
    private final boolean synchronous;
    private @Nullable Outgoing outgoing;

    public Send(Channel channel, int destination, int tag, View from, boolean synchronous) {
        super(channel);
        this.destination = destination;
        this.tag = tag;
        this.from = from;
        this.synchronous = synchronous;
    }

    @Override
    protected void begin() {
        if (destination == MatchingOperation.NO_RANK) {
            complete(Status.EMPTY);
            return;
        }
        Peer peer = channel.peers().get(destination);
        if (outgoing == null) {
            outgoing = new Outgoing(peer, channel.context(), synchronous, this).label(tag, 0, 0);
        }
        outgoing.start(peer, this, 0, from.bytes(), null);
    }

    @Override
    protected boolean resetRun() {
        if (outgoing != null && !outgoing.isReusable()) {
            outgoing = null;
        }
        return true;
    }

    @Override
    public void read(long at, View to, long toAt, long bytes) {
        View.copy(from, at, to, toAt, bytes);
    }

    @Override
    public void ended(Transfer transfer, Transfer.Outcome outcome) {
        if (outcome == Transfer.Outcome.DONE) {
            complete(Status.EMPTY);
        } else if (outcome == Transfer.Outcome.FAULT) {
            fail(Failure.local("its data could not be read", transfer.fault()));
        } else {
            fail(channel.peers().whyLeft(destination));
        }
    }

    /** Once a receive has matched it, only the moving of data is left, and that goes on. */
    @Override
    protected void giveUp(Failure why) {
        if (outgoing == null || !outgoing.isGranted()) {
            fail(why);
        }
    }

    /** Gives the caller its memory back, and goes on from a copy. Returns false if there can be none. */
    boolean detach() {
        try {
            View copy = channel.localRank().allocate(from.bytes());
            View.copy(from, 0, copy, 0, from.bytes());
            from = copy;
            return true;
        } catch (RuntimeException | OutOfMemoryError e) {
            return false;
        }
    }

    @Override
    protected void letGo() {
        if (outgoing != null) {
            outgoing.abandon();
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return List.of(destination);
    }

    @Override
    public String name() {
        return "send of " + from.bytes() + " bytes to rank " + destination + " with tag " + tag;
    }

    @Override
    public String kind() {
        return "send";
    }

    @Override
    public long bytes() {
        return from.bytes();
    }

    @Override
    public int awaited() {
        return destination;
    }
}
