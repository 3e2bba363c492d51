package io.troupe.rma.internal.actor;

import io.troupe.rma.internal.origin.Wait;
import io.troupe.runtime.internal.channel.Channel;
import java.util.BitSet;
import java.util.List;

/** A closed window's wait for its members to close too. It keeps the channel, and so the actor, alive until then. */
final class Serving extends Wait {
    private final BitSet active;

    /** Its owner keeps {@code active} up to date: the members that may still send batches. */
    Serving(Channel channel, BitSet active) {
        super(channel, "close", NO_TARGET);
        this.active = active;
    }

    @Override
    protected void onStart() {}

    @Override
    public boolean isStanding() {
        return true;
    }

    @Override
    public List<Integer> waitingFor() {
        return active.stream().boxed().toList();
    }
}
