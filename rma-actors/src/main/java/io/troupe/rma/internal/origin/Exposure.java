package io.troupe.rma.internal.origin;

import io.troupe.runtime.Status;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The epoch that a post opens. It ends when each origin has completed, or can no longer. */
public final class Exposure extends Wait {
    private final Exposures owner;
    private final BitSet origins;
    private @Nullable Failure noted;

    Exposure(Exposures owner, Channel channel, BitSet origins) {
        super(channel, "awaitOrigins", NO_TARGET);
        this.owner = owner;
        this.origins = origins;
    }

    @Override
    protected void onStart() {
        owner.onPosted(this, origins.stream().toArray());
        finishIfLast();
    }

    void onComplete(int origin) {
        origins.clear(origin);
        finishIfLast();
    }

    /** The others may still be writing, so it goes on until they have completed. */
    void onOriginDone(int origin, Failure why) {
        if (origins.get(origin) && noted == null) {
            noted = why;
        }
        onComplete(origin);
    }

    private void finishIfLast() {
        if (origins.isEmpty() && noted == null) {
            complete(Status.EMPTY);
        } else if (origins.isEmpty()) {
            fail(Objects.requireNonNull(noted));
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return origins.stream().boxed().toList();
    }
}
