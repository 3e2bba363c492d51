package io.troupe.rma.internal.origin;

import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.channel.OwnedOperation;

/** A window's call that may have to wait for other ranks. A caller prepares it, and the actor launches it. */
public abstract class Wait extends OwnedOperation {
    /** As a target: the call has several, or none. */
    public static final int NO_TARGET = -1;

    private final String call;
    private final int target;

    protected Wait(Channel channel, String call, int target) {
        super(channel);
        this.call = call;
        this.target = target;
    }

    public void launch() {
        start();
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
