package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.connect.HandshakeMessage.Offer;
import io.troupe.runtime.internal.connect.HandshakeMessage.Proof;
import io.troupe.runtime.internal.connect.HandshakeMessage.Refusal;
import io.troupe.runtime.internal.connect.Prover.Role;
import io.troupe.runtime.internal.link.Token;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** The test plays one side of the handshake, wrongly. No deadline is near unless a test sets one. */
class HandshakeTest extends Nodes {
    private static final String PATIENT = "link = tcp, handshake-timeout = 1h, connect-timeout = 1h";
    private static final Token NONCE = new Token(5, 6);

    private final Prover prover = new Prover();

    private Connector node;
    private Pair pair;
    private Hello hello;

    @Test
    void garbageIsDroppedAtOnce() throws Exception {
        open(PATIENT);
        Socket socket = connectTo(node);
        socket.getOutputStream().write(new byte[HandshakeCodec.BYTES]);

        assertDroppedHarmlessly(socket);
    }

    @Test
    void aSilentConnectionIsDropped() throws IOException {
        assertThat(connectTo(node("handshake-timeout = 50ms")).getInputStream().read())
                .isEqualTo(-1);
    }

    @Test
    void theOldestOfTooManySilentConnectionsMakesWay() throws Exception {
        open(PATIENT);
        Socket oldest = connectTo(node);
        for (int i = 0; i < Acceptor.MAX_WAITING; i++) {
            connectTo(node);
        }

        assertDroppedHarmlessly(oldest);
    }

    @Test
    void aWrongSecretIsRefused() throws Exception {
        open(PATIENT);
        Socket socket = connectTo(node);
        Challenge challenge = (Challenge) ask(socket, hello);

        assertThat(ask(socket, new Proof(prover.prove("a guess", Role.DIALLER, hello, challenge))))
                .isEqualTo(Refusal.WRONG_SECRET);
        assertDroppedHarmlessly(socket);
    }

    @Test
    void aProofIsGoodForOneConnectionOnly() throws Exception {
        open(PATIENT);
        Challenge earlier = (Challenge) ask(connectTo(node), hello);
        Socket socket = connectTo(node);
        ask(socket, hello);

        assertThat(ask(socket, new Proof(prover.prove(SECRET, Role.DIALLER, hello, earlier))))
                .isEqualTo(Refusal.WRONG_SECRET);
    }

    @Test
    void otherWorldsAndRanksAreUnknown() throws IOException {
        open(PATIENT);
        long world = hello.world();
        for (Hello wrong : new Hello[] {
            new Hello(world + 1, 1, 0, NONCE),
            new Hello(world, 0, 1, NONCE),
            new Hello(world, 0, 0, NONCE),
            new Hello(world, 2, 0, NONCE),
            new Hello(world, -1, 0, NONCE)
        }) {
            assertThat(ask(connectTo(node), wrong)).isEqualTo(Refusal.UNKNOWN_WORLD);
        }
    }

    @Test
    void anAcceptorTellsAnotherVersionItsOwn() throws IOException {
        open(PATIENT);
        Socket socket = connectTo(node);
        socket.getOutputStream().write(inVersion9(hello));

        assertThat(receive(socket)).isEqualTo(Refusal.WRONG_VERSION);
    }

    @Test
    void anOfferOfMemoryThatIsNotThereMeansTheSocket() throws Exception {
        open("handshake-timeout = 1h");
        Socket socket = connectTo(node);
        authenticate(socket);

        assertThat(ask(socket, new Offer(NONCE))).isEqualTo(new Offer(Token.NONE));
    }

    @Test
    void aDiallerNamesBothVersions() throws IOException {
        Socket socket = dialledByRankZero();
        socket.getOutputStream().write(inVersion9(Refusal.WRONG_VERSION));

        assertThat(pair.zero().failure()).contains("wire version 9", "version " + HandshakeCodec.WIRE_VERSION);
    }

    @Test
    void aDiallerRefusesAnAcceptorThatEchoesItsProof() throws IOException {
        Socket socket = dialledByRankZero();
        send(socket, ask(socket, new Challenge(NONCE)));

        assertThat(pair.zero().failure())
                .contains("does not know the world's secret")
                .doesNotContain(SECRET);
    }

    private void open(String keys) throws IOException {
        node = node(keys);
        Connector other = node(keys);
        Roster roster = roster(node.endpoint(), other.endpoint());
        pair = pair(node, other, roster);
        hello = new Hello(roster.id(), 1, 0, NONCE);
    }

    private Socket dialledByRankZero() throws IOException {
        ServerSocket port = silentPort();
        pair = pair(node(PATIENT), node("advertised-port = " + port.getLocalPort()));
        pair.zero().dial();
        Socket socket = closedLater(port.accept());
        assertThat(receive(socket)).isInstanceOf(Hello.class);
        return socket;
    }

    private void authenticate(Socket socket) throws IOException {
        Challenge challenge = (Challenge) ask(socket, hello);
        assertThat(ask(socket, new Proof(prover.prove(SECRET, Role.DIALLER, hello, challenge))))
                .isEqualTo(new Proof(prover.prove(SECRET, Role.ACCEPTOR, hello, challenge)));
    }

    /** The socket is closed, and the real rank 1 can still link. */
    private void assertDroppedHarmlessly(Socket socket) throws Exception {
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
        pair.one().dial();
        converse(pair, 3);
    }

    private static byte[] inVersion9(HandshakeMessage greeting) {
        return HandshakeCodec.encode(greeting).putShort(4, (short) 9).array();
    }

    private static HandshakeMessage ask(Socket socket, HandshakeMessage greeting) throws IOException {
        send(socket, greeting);
        return receive(socket);
    }

    private static void send(Socket socket, HandshakeMessage greeting) throws IOException {
        socket.getOutputStream().write(HandshakeCodec.encode(greeting).array());
    }

    private static HandshakeMessage receive(Socket socket) throws IOException {
        return HandshakeCodec.decode(ByteBuffer.wrap(socket.getInputStream().readNBytes(HandshakeCodec.BYTES)));
    }
}
