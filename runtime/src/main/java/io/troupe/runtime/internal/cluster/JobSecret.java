package io.troupe.runtime.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.setup.Setup;
import akka.actor.typed.ActorSystem;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret of a launched job. It never travels: only values derived from it do. It reaches the ActorSystem as a
 * {@link Setup} because Akka can log its configuration and sends parts of it to joining nodes.
 */
public final class JobSecret extends Setup {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int NAME_DIGITS = 8;

    /** At least 128 bits in hexadecimal, or a UUID: what a generator gives, and nobody can guess. */
    private static final Pattern GENERATED = Pattern.compile("[\\p{XDigit}-]{32,}");

    private static final String STRETCHING = "PBKDF2WithHmacSHA512";
    private static final int STRETCHING_ROUNDS = 210_000;
    private static final int KEY_BITS = 256;

    /** In a host's cluster every member is trusted, so all share a key that is no secret. */
    private static final JobSecret NONE = new JobSecret("none".getBytes(UTF_8));

    private final SecretKeySpec key;

    public JobSecret(String secret) {
        this(GENERATED.matcher(secret).matches() ? secret.getBytes(UTF_8) : stretch(secret));
    }

    private JobSecret(byte[] key) {
        this.key = new SecretKeySpec(key, ALGORITHM);
    }

    /** Whoever dials a node sees its certificate, and can test guesses against it offline. This makes each guess slow. */
    private static byte[] stretch(String secret) {
        PBEKeySpec spec =
                new PBEKeySpec(secret.toCharArray(), "troupe job secret".getBytes(UTF_8), STRETCHING_ROUNDS, KEY_BITS);
        try {
            return SecretKeyFactory.getInstance(STRETCHING).generateSecret(spec).getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM has no " + STRETCHING, e);
        }
    }

    /** Whether Troupe started the system, and so all the others in its cluster. */
    static boolean isIn(ActorSystem<?> system) {
        return system.classicSystem().settings().setup().get(JobSecret.class).isPresent();
    }

    static JobSecret of(ActorSystem<?> system) {
        return system.classicSystem().settings().setup().get(JobSecret.class).orElse(NONE);
    }

    /** Artery refuses a system of another name, which keeps apart jobs that share the user's own TLS keys. */
    public String systemName() {
        return "troupe-" + derive("system").substring(0, NAME_DIGITS);
    }

    public byte[] signCertificate(byte[] body) {
        return mac("certificate " + HexFormat.of().formatHex(body));
    }

    String worldSecret(String nonce) {
        return derive("world " + nonce);
    }

    private String derive(String purpose) {
        return HexFormat.of().formatHex(mac(purpose));
    }

    private byte[] mac(String purpose) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(purpose.getBytes(UTF_8));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, impossible);
        }
    }
}
