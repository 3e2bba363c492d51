package io.troupe.runtime.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.setup.Setup;
import akka.actor.typed.ActorSystem;
import io.troupe.runtime.internal.cluster.protocol.NodeId;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret of a launched job. It never travels: only values derived from it do. It reaches the ActorSystem as a
 * {@link Setup} because Akka can log its configuration and sends parts of it to joining nodes.
 */
public final class JobSecret extends Setup {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int NAME_DIGITS = 8;

    /** In a host's cluster every member is trusted, so all share a key that is no secret. */
    private static final JobSecret NONE = new JobSecret("none");

    private final SecretKeySpec key;

    public JobSecret(String secret) {
        key = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    }

    static JobSecret of(ActorSystem<?> system) {
        return system.classicSystem().settings().setup().get(JobSecret.class).orElse(NONE);
    }

    /** Artery refuses a system of another name, so a node of another job never enters this one's cluster. */
    public String systemName() {
        return "troupe-" + derive("system").substring(0, NAME_DIGITS);
    }

    String proofOf(NodeId node) {
        return derive("node " + node + "#" + node.uid());
    }

    boolean proves(NodeId node, String proof) {
        return MessageDigest.isEqual(proofOf(node).getBytes(UTF_8), proof.getBytes(UTF_8));
    }

    String worldSecret(String nonce) {
        return derive("world " + nonce);
    }

    private String derive(String purpose) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(purpose.getBytes(UTF_8)));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, impossible);
        }
    }
}
