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

class GreetingCodecTest {
    @Provide
    Arbitrary<Greeting> greetings() {
        Token token = new Token(Long.MIN_VALUE, 7);
        return Arbitraries.oneOf(
                Arbitraries.of(Greeting.Refusal.class),
                Arbitraries.<Greeting>of(
                        new Greeting.Hello(-1, 2, 3, token),
                        new Greeting.Challenge(token),
                        new Greeting.Proof(token),
                        new Greeting.Offer(64, 1024, 128, token),
                        new Greeting.Agreement(true, 64),
                        new Greeting.Agreement(false, 4 << 20)));
    }

    @Property(seed = "1")
    void everyGreetingMakesTheRoundTrip(@ForAll("greetings") Greeting greeting) throws ProtocolException {
        assertThat(GreetingCodec.decode(GreetingCodec.encode(greeting))).isEqualTo(greeting);
    }

    @Property(tries = 1000, seed = "2")
    void aDamagedGreetingIsAValidOneOrACleanError(@ForAll("greetings") Greeting greeting, @ForAll long seed) {
        Random random = new Random(seed);
        ByteBuffer bytes = GreetingCodec.encode(greeting);
        for (int i = random.nextInt(3); i >= 0; i--) {
            bytes.put(random.nextInt(GreetingCodec.BYTES), (byte) random.nextInt(random.nextBoolean() ? 8 : 256));
        }
        try {
            if (GreetingCodec.decode(bytes) instanceof Greeting.Agreement agreement) {
                assertThat(agreement.tcpChunkBytes()).isBetween(64, 4 << 20);
            }
        } catch (ProtocolException e) {
            assertThat(e).hasMessageStartingWith("it ");
        }
    }
}
