package io.troupe.runtime.internal.channel;

import java.util.OptionalInt;

/** A call that its channel's owner drives by a protocol of its own, and ends when a member that it needs has left. */
public abstract class OwnedOperation extends ChannelOperation {
    protected OwnedOperation(Channel channel) {
        super(channel);
    }

    /** The member whose lock it is waiting for now; that member's {@link Channel#lockHolders} says who has it. */
    public OptionalInt awaitedLock() {
        return OptionalInt.empty();
    }

    /** The channel has admitted the call. */
    protected abstract void onStart();

    /** The call is about to end, started or not; its {@link #failure} is already set. */
    protected void onEnd() {}

    @Override
    final void begin() {
        onStart();
    }

    @Override
    final void checkMembers() {}

    @Override
    final void letGo() {
        onEnd();
    }
}
