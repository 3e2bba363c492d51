package io.troupe.rma.internal.origin;

import io.troupe.rma.internal.transport.Courier;
import io.troupe.rma.internal.transport.Message;
import io.troupe.runtime.internal.channel.Channel;
import io.troupe.runtime.internal.request.Failure;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This rank's exposure epochs, of which one at a time is open. */
public final class Exposures {
    private final Channel channel;
    private final Courier courier;
    private final Epochs epochs;

    // Guarded by the origin's monitor. An epoch ends once it is both done and awaited.
    private @Nullable Exposure posted;
    private boolean awaited;

    // The actor's.
    private final Map<Integer, Failure> done = new HashMap<>();
    private @Nullable Exposure running;

    Exposures(Channel channel, Courier courier, Epochs epochs) {
        this.channel = channel;
        this.courier = courier;
        this.epochs = epochs;
    }

    Exposure post(BitSet origins) {
        requireNone("post");
        posted = new Exposure(this, channel, origins);
        awaited = false;
        return posted;
    }

    Exposure open(String call) {
        if (posted == null || hasEnded(posted)) {
            throw epochs.misplaced(call, "it needs an epoch opened by post");
        }
        return posted;
    }

    void markAwaited(Exposure exposure) {
        awaited |= exposure == posted;
    }

    void requireNone(String call) {
        if (posted != null && !hasEnded(posted)) {
            throw epochs.misplaced(call, "an epoch opened by post has not been awaited");
        }
    }

    private boolean hasEnded(Exposure exposure) {
        return awaited && exposure.isDone();
    }

    void onPosted(Exposure exposure, int[] origins) {
        running = exposure;
        for (int origin : origins) {
            Failure absence = done.get(origin);
            if (absence == null) {
                courier.signal(origin, Message.Kind.POST);
            } else {
                exposure.onOriginDone(origin, absence);
            }
        }
    }

    public void onComplete(int origin) {
        if (running != null) {
            running.onComplete(origin);
        }
    }

    /** The origin will send nothing more. */
    public void onOriginDone(int origin, Failure why) {
        done.put(origin, why);
        if (running != null) {
            running.onOriginDone(origin, why);
        }
    }
}
