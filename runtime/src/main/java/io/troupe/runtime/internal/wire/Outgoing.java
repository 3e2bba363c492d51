package io.troupe.runtime.internal.wire;

/** A message being sent. It is done when its source may be reused. */
public final class Outgoing extends Transfer implements Queued {
    final Address address;
    final Source source;
    final boolean synchronous;
    boolean offered;

    /** A {@code synchronous} message is not done before a receive has matched it. */
    public Outgoing(
            Peer peer, Address address, Source source, long at, long bytes, boolean synchronous, Listener listener) {
        super(peer, at, bytes, listener);
        this.address = address;
        this.source = source;
        this.synchronous = synchronous;
    }

    /** The listener may hear before this returns. */
    public void start() {
        peer.send(this);
    }

    @Override
    void forget() {
        peer.outbox().withdraw(this);
    }
}
