package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Challenge;
import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.link.Token;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes nonces, and proofs of knowing a secret: HMAC-SHA256, cut to 128 bits. Not thread-safe, and slow to create. */
final class Prover {
    private static final String ALGORITHM = "HmacSHA256";

    /** Part of each proof, so that one side's cannot be played back as the other's. */
    enum Role {
        DIALLER,
        ACCEPTOR
    }

    private final SecureRandom random = new SecureRandom();
    private final Mac mac;

    Prover() {
        try {
            mac = Mac.getInstance(ALGORITHM);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    Token nonce() {
        return new Token(random.nextLong(), random.nextLong());
    }

    /** The proof covers the version, the world, both ranks and both nonces. */
    Token prove(String secret, Role role, Hello hello, Challenge challenge) {
        return sign(secret, role.name(), HandshakeCodec.encode(hello), HandshakeCodec.encode(challenge));
    }

    /** The name of a world's file on a host, which no stranger can know beforehand. */
    Token fileName(String secret, long world, long host) {
        return sign(
                secret,
                "FILE",
                ByteBuffer.allocate(2 * Long.BYTES).putLong(world).putLong(host).flip());
    }

    private Token sign(String secret, String purpose, ByteBuffer... parts) {
        try {
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(ALGORITHM + " takes any key", e);
        }
        mac.update(purpose.getBytes(StandardCharsets.UTF_8));
        for (ByteBuffer part : parts) {
            mac.update(part);
        }
        return Token.readFrom(ByteBuffer.wrap(mac.doFinal()));
    }
}
