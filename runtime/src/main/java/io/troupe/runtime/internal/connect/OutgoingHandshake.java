package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.connect.HandshakeMessage.Offer;
import io.troupe.runtime.internal.connect.HandshakeMessage.Proof;
import io.troupe.runtime.internal.connect.HandshakeMessage.Refusal;
import io.troupe.runtime.internal.connect.Prover.Role;
import io.troupe.runtime.internal.link.shm.ShmLink;
import io.troupe.runtime.internal.protocol.Endpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** The dialler's side of one handshake.  */
final class OutgoingHandshake extends Handshake {

    private final Route route;
    private final Endpoint peer;

    private boolean proofSent;

    OutgoingHandshake(ConnectorContext context, Route route) {
        super(context);
        this.route = route;
        this.peer = route.endpoint();
    }

    void start() {
        attempt(() -> context.resolve(peer.host(), peer.port(), address -> attempt(() -> connect(address))));
    }

    /** From here on the peer may accept this connection at any moment. */
    boolean proofSent() {
        return proofSent;
    }

    @Override
    void failed(Throwable cause) {
        String reason =
                cause instanceof IOException && cause.getMessage() != null ? cause.getMessage() : cause.toString();
        if (cause instanceof OutOfMemoryError) {
            route.failLocally(cause);
        } else if (mayPass(cause)) {
            route.onInterrupted(reason);
        } else {
            route.dialFailed(reason);
        }
    }

    /** A busy acceptor drops connections, and a new name may not have reached DNS. A closed port stays closed. */
    private static boolean mayPass(Throwable cause) {
        return cause instanceof IOException
                && !(cause instanceof ConnectException)
                && !(cause instanceof ProtocolException)
                && !(cause instanceof SSLException);
    }

    private void connect(InetSocketAddress address) throws IOException {
        if (address.isUnresolved()) {
            throw new UnknownHostException("its name does not resolve");
        }
        if (address.getAddress().isLoopbackAddress() && context.endpoint.machineId() != peer.machineId()) {
            throw new ConnectException(
                    "it is on another machine but advertises loopback; set its troupe.advertised-host");
        }
        SocketChannel socket = SocketChannel.open();
        adopt(socket);
        socket.connect(address);
        greet(socket);
    }

    private void greet(SocketChannel socket) throws IOException {
        if (!socket.finishConnect()) {
            when(SelectionKey.OP_CONNECT, () -> greet(socket));
            return;
        }
        speakThrough(context.security.dialled(socket, peer));
        Hello hello = route.hello(context.prover().nonce());
        askUnlessRefused(hello, reply -> prove(hello, expect(Challenge.class, reply)));
    }

    private void prove(Hello hello, Challenge challenge) throws IOException {
        proofSent = true;
        askUnlessRefused(new Proof(route.prove(Role.DIALLER, hello, challenge)), reply -> {
            if (!expect(Proof.class, reply).mac().matches(route.prove(Role.ACCEPTOR, hello, challenge))) {
                throw new ProtocolException("it does not know the world's secret");
            }
            askUnlessRefused(route.offer(), answer -> link(expect(Offer.class, answer)));
        });
    }

    private void link(Offer answer) throws IOException {
        Optional<ShmLink.Pair> memory = route.take(answer);
        finish();
        route.connected(pipe(), memory);
    }

    private void askUnlessRefused(HandshakeMessage message, Reaction reaction) throws IOException {
        ask(message, reply -> {
            if (reply instanceof Refusal refusal) {
                abandon();
                route.dialRefused(refusal);
            } else {
                reaction.to(reply);
            }
        });
    }
}
