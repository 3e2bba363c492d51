package io.troupe.runtime.internal.link;

/** Hears of a rank's links and their connections. Any thread may call it, and it must not block. */
public interface LinkListener {
    /** Hands over a link, which comes unasked if the peer dialled. */
    void linked(int peer, Link link);

    /** Hands over the next connection of the peer's link, which also may come unasked. */
    void resumed(int peer, Connection connection);

    /** The connection of the peer's link has broken or fallen silent. It is told again if that is because its process has {@code ended}. */
    void interrupted(int peer, boolean ended);

    void failed(int peer, LinkFailure failure);

    /** A link could not be made for a reason that is no peer's fault, such as a lack of memory. */
    void failedLocally(Throwable cause);

    /** A link without a socket has work: poll it and flush it. */
    void wake();
}
