package io.troupe.runtime.internal.wire;

import io.troupe.datatypes.internal.view.View;

/** A message being received, from when it is posted or matched until its last byte is in the sink. */
public final class Incoming extends Transfer {
    private static final Sink NOWHERE = (at, from, fromAt, bytes) -> {};

    private Sink sink = NOWHERE;
    boolean granted;

    public Incoming(Peer peer, Listener listener) {
        super(peer, listener);
    }

    /** Readies it for a message. Once that is done, it can take another. */
    public Incoming expect(Peer from, Sink into, long offset, long length) {
        prepare(from, offset, length);
        sink = into;
        granted = false;
        return this;
    }

    /** Takes the next piece. */
    void accept(View from, long fromAt, long length) {
        long offset = at + moved;
        moved += length;
        if (length > 0) {
            try {
                sink.write(offset, from, fromAt, length);
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        }
        if (moved == bytes) {
            end(Outcome.DONE);
        }
    }

    @Override
    void forget() {
        if (granted) {
            peer.receiver().forget(this);
        }
    }
}
