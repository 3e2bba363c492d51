package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.connect.HandshakeMessage.Offer;
import io.troupe.runtime.internal.connect.HandshakeMessage.Proof;
import io.troupe.runtime.internal.connect.HandshakeMessage.Refusal;
import io.troupe.runtime.internal.connect.LinkSettings.Choice;
import io.troupe.runtime.internal.connect.Prover.Role;
import io.troupe.runtime.internal.link.Token;
import io.troupe.runtime.internal.link.shm.ShmLink;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The acceptor's side of one handshake. Until the dialler has proved the secret, nothing of a world is touched. */
final class IncomingHandshake extends Handshake {
    private static final Logger LOG = LoggerFactory.getLogger(IncomingHandshake.class);

    private final Acceptor acceptor;

    /** Set once the dialler has been admitted. */
    private @Nullable Route route;

    IncomingHandshake(ConnectorContext context, Acceptor acceptor) {
        super(context);
        this.acceptor = acceptor;
    }

    void start(SocketChannel socket) {
        attempt(() -> {
            adopt(socket);
            speakThrough(context.security.accepted(socket, context.endpoint));
            receive(message -> challenge(expect(Hello.class, message)));
        });
    }

    @Override
    void abandon() {
        super.abandon();
        acceptor.leave(this);
    }

    @Override
    void onOtherVersion(HandshakeCodec.VersionException mismatch) throws IOException {
        refuse(Refusal.WRONG_VERSION);
    }

    @Override
    void failed(Throwable cause) {
        if (route == null || cause instanceof IOException) {
            // Strangers must not be able to fill the log; a real dialler reports its own failure.
            LOG.debug("Dropped an incoming connection: {}", cause.toString());
        } else {
            LOG.warn("Cannot accept the link for {}: {}", route, cause.toString());
        }
        if (route != null && cause instanceof OutOfMemoryError) {
            route.failLocally(cause);
        } else if (route != null) {
            route.onInterrupted("its own connection broke off");
        }
    }

    private void challenge(Hello hello) throws IOException {
        Optional<Route> claimed = context.routeOf(hello);
        if (claimed.isEmpty()) {
            refuse(Refusal.UNKNOWN_WORLD);
            return;
        }
        Challenge challenge = new Challenge(context.prover().nonce());
        ask(challenge, reply -> admit(claimed.get(), hello, challenge, expect(Proof.class, reply)));
    }

    private void admit(Route claimed, Hello hello, Challenge challenge, Proof proof) throws IOException {
        Optional<Refusal> refusal = proof.mac().matches(claimed.prove(Role.DIALLER, hello, challenge))
                ? claimed.admit(this)
                : Optional.of(Refusal.WRONG_SECRET);
        if (refusal.isPresent()) {
            refuse(refusal.get());
            return;
        }
        route = claimed;
        acceptor.leave(this);

        ask(
                new Proof(claimed.prove(Role.ACCEPTOR, hello, challenge)),
                reply -> answer(claimed, expect(Offer.class, reply)));
    }

    private void answer(Route admitted, Offer offer) throws IOException {
        Optional<ShmLink.Pair> memory = admitted.hasLink() ? Optional.empty() : map(admitted, offer);
        boolean onSocket = memory.isEmpty() && !admitted.hasLink();
        if (onSocket && context.settings.link() == Choice.SHM) {
            refuse(Refusal.NOT_SHARED);
            return;
        }
        send(onSocket ? new Offer(Token.NONE) : admitted.offer(), () -> {
            finish();
            admitted.connected(pipe(), memory);
        });
    }

    private static Optional<ShmLink.Pair> map(Route admitted, Offer offer) {
        try {
            return admitted.take(offer);
        } catch (IOException e) {
            LOG.info("Using tcp in place of shm for {}: {}", admitted, e.toString());
            return Optional.empty();
        }
    }

    private void refuse(Refusal refusal) throws IOException {
        send(refusal, () -> {
            throw new ProtocolException("refused it with " + refusal);
        });
    }
}
