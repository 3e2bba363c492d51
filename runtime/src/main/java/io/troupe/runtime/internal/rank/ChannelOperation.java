package io.troupe.runtime.internal.rank;

import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.request.CallSite;
import io.troupe.runtime.internal.request.CallSites;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Operation;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call on a channel. It is made on any thread, and from {@link #start} on lives under the progress lock. */
public abstract class ChannelOperation extends Operation {
    /** The failures that show a fault in this rank's program or memory. The others follow from what a peer did. */
    private static final Set<Reason> FAULTS =
            EnumSet.of(Reason.MISMATCH, Reason.TRUNCATED, Reason.OUT_OF_RANGE, Reason.OP_FAILED, Reason.OTHER);

    final Channel channel;

    // Its channel's list of calls in progress.
    @Nullable
    ChannelOperation previous;

    @Nullable
    ChannelOperation next;

    private boolean started;
    private long startedNanos;
    private long @Nullable [] observations;
    private @Nullable Failure abandonedEarly;
    private @Nullable CallSite site;

    protected ChannelOperation(Channel channel) {
        super(channel.localRank().progress());
        this.channel = channel;
    }

    public final Channel channel() {
        return channel;
    }

    public final void start() {
        started = true;
        startedNanos = progress().coarseNanos();
        if (channel.admit(this)) {
            observations = isInternal() ? null : channel.localRank().calls().started(this);
            begin();
            if (abandonedEarly != null) {
                abandon(abandonedEarly);
            }
        }
    }

    @Override
    protected final boolean reset() {
        started = false;
        site = null;
        return abandonedEarly == null && resetRun();
    }

    /** See {@link Operation#reset}. */
    protected boolean resetRun() {
        return false;
    }

    /** A call that is still in its actor's mailbox is started first, so that it keeps its place in every order. */
    @Override
    public final void abandon(Failure why) {
        if (!started) {
            abandonedEarly = why;
        } else if (!isDone()) {
            giveUp(why);
        }
    }

    /** On the thread that has just made the call without blocking. A report reads the site only much later. */
    public final void noteSite(CallSites sites) {
        if (!isDone()) {
            site = sites.here(likeness());
        }
    }

    public final @Nullable CallSite site() {
        return site;
    }

    /** The same for calls that may well come from one place in a program. */
    long likeness() {
        return kind().hashCode();
    }

    public final long startedNanos() {
        return startedNanos;
    }

    /** The channel has admitted the call. */
    protected abstract void begin();

    /** See {@link Operation#abandon}. */
    protected void giveUp(Failure why) {
        fail(why);
    }

    /** A member has closed the channel, departed or been lost: fails the call if it can no longer end well. */
    protected void checkMembers() {}

    /** The call is about to end, and its {@link #failure} is set: lets go of its memory. */
    protected void letGo() {}

    /** What sort of call it is, such as "receive": one of a few constants. */
    public abstract String kind();

    /** The call, without its channel and rank. */
    public String name() {
        return kind();
    }

    /** The members that it is waiting for now. */
    public abstract List<Integer> waitingFor();

    /** Whether any one of {@link #waitingFor} can end it. */
    public boolean waitsForAny() {
        return false;
    }

    /** What it wants from the one member that it waits for, if others may hold that; see {@link Channel#holders}. */
    public String awaitedResource() {
        return "";
    }

    /** The bytes that it is about. */
    public long bytes() {
        return 0;
    }

    /** The member that it waited for last, or negative. */
    public int awaited() {
        return Members.ABSENT;
    }

    /** Whether its peers should enter it soon, so that it can stall while no thread waits for it. */
    public boolean isDueFromStart() {
        return false;
    }

    /** Whether it is Troupe's own, and no report or trace should show it. */
    public boolean isInternal() {
        return false;
    }

    /** Whether it works on a revoked channel. */
    protected boolean outlastsRevocation() {
        return false;
    }

    @Override
    protected final void release() {
        letGo();
        LocalRank rank = channel.localRank();
        Failure why = failure();
        if (why != null && FAULTS.contains(why.reason())) {
            rank.unreported().add(describe(), why);
        } else if (why != null && why.reason() == Reason.RANK_LEFT) {
            channel.collectives().onDepartureReported();
        }
        if (started) {
            if (!isInternal()) {
                rank.calls().ended(this, observations, progress().coarseNanos());
            }
            channel.remove(this);
        }
    }

    @Override
    public final String describe() {
        return name() + " on " + channel;
    }
}
