package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Token;

/** The messages of the handshake, in their order. The <i>dialler</i> and the <i>acceptor</i> take turns. */
sealed interface HandshakeMessage {
    record Hello(long world, int from, int to, Token nonce) implements HandshakeMessage {}

    record Challenge(Token nonce) implements HandshakeMessage {}

    /** First the dialler's, so that a stranger learns nothing that depends on the secret; then the acceptor's. */
    record Proof(Token mac) implements HandshakeMessage {}

    /** The dialler has no link yet. If it has made a shared file, {@code ringBytes} is not 0, and it wrote {@code mark} there. */
    record Offer(int ringBytes, int ringChunkBytes, Token mark) implements HandshakeMessage {}

    /**
     * The sender has the link, in the shared file with this mark or on the socket if that is {@link Token#NONE}. It is the acceptor's
     * answer, and a dialler that has the link already sends it in place of an offer.
     */
    record Agreement(Token mark) implements HandshakeMessage {}

    /** The acceptor's last word, in place of any of its other messages. */
    enum Refusal implements HandshakeMessage {
        WRONG_VERSION(1, "it speaks another wire version"),
        UNKNOWN_WORLD(2, "the node there is not that rank of this world"),
        WRONG_SECRET(3, "it has another secret"),
        CROSSED(4, "it is busy with another connection for this pair"),
        CLOSED(5, "it has closed its link to this rank"),
        ON_ARTERY(6, "it could not connect to this rank, and uses Artery"),
        NOT_SHARED(7, "it cannot open this rank's file in its troupe.shm.directory"),
        CANNOT_CONNECT(
                8, "it could not connect to this rank; see troupe.advertised-host and troupe.advertised-port here");

        final int code;
        final String reason;

        Refusal(int code, String reason) {
            this.code = code;
            this.reason = reason;
        }
    }
}
