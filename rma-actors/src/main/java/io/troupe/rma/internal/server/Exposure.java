package io.troupe.rma.internal.server;

import io.troupe.rma.internal.transport.WindowOperation;
import io.troupe.runtime.internal.rank.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.BitSet;
import java.util.List;

/** The epoch that a post opens. It ends when each origin has completed, or can no longer. */
public final class Exposure extends WindowOperation {
    private final BitSet origins;

    public Exposure(Channel channel, BitSet origins) {
        super(channel, "awaitOrigins", NO_TARGET);
        this.origins = origins;
    }

    @Override
    protected void begin() {
        endIfLast();
    }

    void onComplete(int origin) {
        origins.clear(origin);
        endIfLast();
    }

    /** The others may still be writing, so it goes on until they have completed. */
    void onOriginDone(int origin, Failure why) {
        if (origins.get(origin)) {
            note(why);
        }
        onComplete(origin);
    }

    private void endIfLast() {
        if (origins.isEmpty()) {
            finish();
        }
    }

    @Override
    public List<Integer> waitingFor() {
        return origins.stream().boxed().toList();
    }
}
