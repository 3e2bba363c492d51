package io.troupe.rma.internal.transport;

import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.rank.ChannelOperation;
import io.troupe.runtime.internal.request.Failure;
import org.jspecify.annotations.Nullable;

/** A window's call that may have to wait for other ranks. */
public abstract class WindowOperation extends ChannelOperation {
    /** As a target: the call has several, or none. */
    public static final int NO_TARGET = -1;

    private final String call;
    private final int target;
    private @Nullable Failure noted;

    protected WindowOperation(Channel channel, String call, int target) {
        super(channel);
        this.call = call;
        this.target = target;
    }

    /** For a failure that must wait until nothing uses the call's memory. The first is the one that it ends with. */
    public final void note(@Nullable Failure why) {
        if (noted == null) {
            noted = why;
        }
    }

    protected final void finish() {
        end(noted);
    }

    @Override
    public final String kind() {
        return call;
    }

    @Override
    public final int awaited() {
        return target;
    }

    @Override
    public final String name() {
        return target < 0 ? call : call + " at rank " + target;
    }
}
