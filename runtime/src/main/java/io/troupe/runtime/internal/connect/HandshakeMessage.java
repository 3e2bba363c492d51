package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.link.Token;

/** The messages of the handshake, in their order. The <i>dialler</i> and the <i>acceptor</i> take turns. */
sealed interface HandshakeMessage {
    record Hello(long world, int from, int to, Token nonce) implements HandshakeMessage {}

    record Challenge(Token nonce) implements HandshakeMessage {}

    /** First the dialler's, so that a stranger learns nothing that depends on the secret; then the acceptor's. */
    record Proof(Token mac) implements HandshakeMessage {}

    /**
     * The mark of the sender's outbox, or {@link Token#NONE} for a link on the socket. The dialler offers shared memory, and the
     * acceptor takes it if it finds that mark. One that has the link already says which it is.
     */
    record Offer(Token mark) implements HandshakeMessage {}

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
