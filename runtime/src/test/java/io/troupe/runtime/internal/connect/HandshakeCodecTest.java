package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.troupe.runtime.internal.link.Token;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class HandshakeCodecTest {
    @Provide
    Arbitrary<HandshakeMessage> greetings() {
        Token token = new Token(Long.MIN_VALUE, 7);
        return Arbitraries.oneOf(
                Arbitraries.of(HandshakeMessage.Refusal.class),
                Arbitraries.<HandshakeMessage>of(
                        new HandshakeMessage.Hello(-1, 2, 3, token),
                        new HandshakeMessage.Challenge(token),
                        new HandshakeMessage.Proof(token),
                        new HandshakeMessage.Offer(token),
                        new HandshakeMessage.Offer(Token.NONE)));
    }

    @Property(seed = "1")
    void everyGreetingMakesTheRoundTrip(@ForAll("greetings") HandshakeMessage greeting) throws ProtocolException {
        assertThat(HandshakeCodec.decode(HandshakeCodec.encode(greeting))).isEqualTo(greeting);
    }

    @Property(tries = 1000, seed = "2")
    void aDamagedGreetingIsAValidOneOrACleanError(@ForAll("greetings") HandshakeMessage greeting, @ForAll long seed) {
        Random random = new Random(seed);
        ByteBuffer bytes = HandshakeCodec.encode(greeting);
        for (int i = random.nextInt(3); i >= 0; i--) {
            bytes.put(random.nextInt(HandshakeCodec.BYTES), (byte) random.nextInt(random.nextBoolean() ? 8 : 256));
        }
        try {
            HandshakeMessage decoded = HandshakeCodec.decode(bytes);
            assertThat(HandshakeCodec.decode(HandshakeCodec.encode(decoded))).isEqualTo(decoded);
        } catch (ProtocolException e) {
            assertThat(e).hasMessageStartingWith("it ");
        }
    }
}
