package io.troupe.runtime.internal.channel;

import io.troupe.runtime.internal.request.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call on a channel. It is made on any thread, and from {@link #start} on lives under the progress lock. */
public abstract class ChannelOperation extends Operation {
    final Channel channel;

    // Its channel's list of calls in progress.
    @Nullable
    ChannelOperation previous;

    @Nullable
    ChannelOperation next;

    private boolean started;
    private long startedNanos;
    private @Nullable Observers observers;

    ChannelOperation(Channel channel) {
        super(channel.router().progress());
        this.channel = channel;
    }

    public final Channel channel() {
        return channel;
    }

    public final void start() {
        if (!isDone()) {
            started = true;
            startedNanos = progress().coarseNanos();
            if (channel.admit(this)) {
                List<CallObserver> observing = channel.router().observers();
                if (observing != null && !isStanding()) {
                    observers = new Observers(observing, this);
                }
                begin();
            }
        }
    }

    public final boolean isStarted() {
        return started;
    }

    public final long startedNanos() {
        return startedNanos;
    }

    /** The ranks that it is waiting for now. */
    public abstract List<Integer> waitingFor();

    /** The call, without its channel and rank. */
    public abstract String name();

    /** What sort of call it is, such as "receive": one of a few constants. */
    public String kind() {
        return "call";
    }

    /** The bytes that it is about; for a turn, those of its signature. */
    public long bytes() {
        return 0;
    }

    /** The member that it waited for last, or negative. */
    public int awaited() {
        return Members.ABSENT;
    }

    /** Whether any one of {@link #waitingFor} can end it. */
    public boolean waitsForAny() {
        return false;
    }

    /** Whether it is Troupe's own, and may wait for ever with nothing wrong. */
    public boolean isStanding() {
        return false;
    }

    /** Whether its peer has done its part, so that only the moving of data is left. */
    public boolean isMatched() {
        return false;
    }

    /** Whether it works on a revoked channel. */
    public boolean outlastsRevocation() {
        return false;
    }

    abstract void begin();

    /** A member has closed the channel, departed or been lost: fails the call if it can no longer end well. */
    abstract void checkMembers();

    abstract void letGo();

    @Override
    protected final void release() {
        letGo();
        if (started) {
            channel.router()
                    .recentCalls()
                    .add(this, channel.callSource, progress().coarseNanos());
            if (observers != null) {
                observers.ended(this);
            }
            channel.remove(this);
        }
    }

    @Override
    public final String describe() {
        return name() + " on " + channel;
    }
}
