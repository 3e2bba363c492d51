package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Link;

/** Hears at most one outcome for each peer. Any thread may call it, and it must not block. */
public interface LinkListener {
    /** Hands over a link, which comes unasked if the peer dialled. */
    void linked(int peer, Link link);

    void failed(int peer, String reason);

    /** A link without a socket has work: poll it and flush it. */
    void wake();
}
