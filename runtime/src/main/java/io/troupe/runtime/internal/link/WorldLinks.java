package io.troupe.runtime.internal.link;

/** Makes the links of one rank in one world. Any thread may call, and no method blocks. */
public interface WorldLinks {
    /** Asks for a link, unless there is one or it has been asked for. The outcome goes to the {@link LinkListener}. */
    void connect(int peer);

    /** Stops making a first link to a peer that has gone. One that exists is still mended. */
    void forget(int peer);

    /** The link to the peer has been closed, and gets no other connection. */
    void onClosed(int peer);

    /** While the cluster cannot reach a peer, a broken link waits for it or for the verdict. */
    void setReachable(int peer, boolean reachable);

    /** Takes a packet of the Artery link. */
    void onPacket(int from, byte[] packet);

    /** Abandons the links still being made. Those handed over are the listener's to close, as is one that races this. */
    void close();
}
