package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.Greeting.Agreement;
import io.troupe.runtime.internal.connect.Greeting.Challenge;
import io.troupe.runtime.internal.connect.Greeting.Hello;
import io.troupe.runtime.internal.connect.Greeting.Offer;
import io.troupe.runtime.internal.connect.Greeting.Proof;
import io.troupe.runtime.internal.connect.Greeting.Refusal;
import io.troupe.runtime.internal.connect.LinkSettings.Choice;
import io.troupe.runtime.internal.connect.Prover.Role;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.shm.RingSize;
import io.troupe.runtime.internal.link.shm.SharedFile;
import io.troupe.runtime.internal.link.shm.ShmLink;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The acceptor's side of one handshake. Until the dialler has proved the secret, nothing of a world is touched. */
final class Answer extends Handshake {
    private static final Logger LOG = LoggerFactory.getLogger(Answer.class);

    private final Lobby lobby;

    /** Set once the dialler has been admitted. */
    private @Nullable Route route;

    Answer(Exchange exchange, Lobby lobby) {
        super(exchange);
        this.lobby = lobby;
    }

    void start(SocketChannel socket) {
        attempt(() -> {
            adopt(socket);
            speakThrough(exchange.security.accepted(socket, exchange.endpoint));
            receive(greeting -> challenge(expect(Hello.class, greeting)));
        });
    }

    @Override
    void abandon() {
        super.abandon();
        lobby.leave(this);
    }

    @Override
    void onOtherVersion(GreetingCodec.VersionException mismatch) throws IOException {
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
        if (route != null) {
            route.answerFailed();
        }
    }

    private void challenge(Hello hello) throws IOException {
        Optional<Route> claimed = exchange.routeOf(hello);
        if (claimed.isEmpty()) {
            refuse(Refusal.UNKNOWN_WORLD);
            return;
        }
        Challenge challenge = new Challenge(exchange.prover().nonce());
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
        lobby.leave(this);
        Path file = reserveFile(challenge);
        ask(
                new Proof(claimed.prove(Role.ACCEPTOR, hello, challenge)),
                reply -> agree(claimed, file, expect(Offer.class, reply)));
    }

    private void agree(Route admitted, Path path, Offer offer) throws IOException {
        SharedFile file = offer.ringBytes() == 0 ? null : open(admitted, path, offer);
        if (file == null && exchange.settings.link() == Choice.SHM) {
            refuse(Refusal.NOT_SHARED);
            return;
        }
        int tcpChunkBytes = Math.min(offer.tcpChunkBytes(), admitted.tcpChunkBytes());
        Link link = file == null ? exchange.tcpLink(pipe(), tcpChunkBytes) : new ShmLink(file, pipe().socket());
        send(new Agreement(file != null, tcpChunkBytes), () -> {
            finish();
            admitted.linked(link);
        });
    }

    private static @Nullable SharedFile open(Route admitted, Path path, Offer offer) {
        try {
            return SharedFile.open(path, new RingSize(offer.ringBytes(), offer.ringChunkBytes()), offer.mark());
        } catch (IOException e) {
            LOG.info("Cannot share memory for {}: {}", admitted, e.toString());
            return null;
        }
    }

    private void refuse(Refusal refusal) throws IOException {
        send(refusal, () -> {
            throw new ProtocolException("refused it with " + refusal);
        });
    }
}
