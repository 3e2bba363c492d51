package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;
import org.jspecify.annotations.Nullable;

/** A message being sent. It is done when its source may be reused. */
public final class Outgoing extends Transfer implements Queued {
    private static final Source NOTHING = (at, to, toAt, bytes) -> {};

    final long context;
    final boolean synchronous;
    long tag;
    long call;
    long callBytes;

    @Nullable
    Multicast multicast;

    boolean offered;
    boolean granted;
    private Source source = NOTHING;

    /** A {@code synchronous} message is not done before a receive has matched it. The {@code context} is its channel's. */
    public Outgoing(Peer peer, long context, boolean synchronous, Listener listener) {
        super(peer, listener);
        this.context = context;
        this.synchronous = synchronous;
    }

    /** Sets what its {@link Envelope} will say. */
    public Outgoing label(long ownTag, long ownCall, long ownCallBytes) {
        tag = ownTag;
        call = ownCall;
        callBytes = ownCallBytes;
        return this;
    }

    /** The listener may hear before this returns. The messages of one multicast have the same label and data. */
    public void start(Peer to, Source from, long offset, long length, @Nullable Multicast partOf) {
        prepare(to, offset, length);
        source = from;
        multicast = partOf;
        to.send(this);
    }

    /** Once it is done: whether it can be started again, as no queue or answer refers to it. */
    public boolean isReusable() {
        return !offered;
    }

    /** Whether a receive has matched it, or it goes on credit, so that only the moving of data is left. */
    public boolean isGranted() {
        return granted;
    }

    /** Returns false, having failed, if its memory cannot be read. */
    boolean read(View to, long toAt, long length) {
        try {
            if (length > 0) {
                source.read(at + moved, to, toAt, length);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
            return false;
        }
        return true;
    }

    @Override
    void forget() {
        peer.sendQueue().withdraw(this);
    }
}
