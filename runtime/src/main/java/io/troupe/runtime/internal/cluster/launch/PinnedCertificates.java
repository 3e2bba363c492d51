package io.troupe.runtime.internal.cluster.launch;

import io.troupe.runtime.internal.request.Stages;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Trusts the nodes that an exchange has introduced, by the fingerprints of their certificates. Any thread may call. */
final class PinnedCertificates implements JobTrust.Check {
    /** After this the peer is refused, and dials again. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final Set<String> fingerprints = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Void> exchange = CompletableFuture.completedFuture(null);

    static String fingerprintOf(X509Certificate certificate) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded()));
        } catch (NoSuchAlgorithmException | CertificateEncodingException impossible) {
            throw new IllegalStateException("every JDK has SHA-256, and can encode what it has parsed", impossible);
        }
    }

    /** Runs an exchange, one at a time, and trusts those that it introduces. */
    List<Introduction> trust(Supplier<List<Introduction>> introductions) {
        CompletableFuture<Void> running = new CompletableFuture<>();
        exchange = running;
        try {
            List<Introduction> all = introductions.get();
            all.forEach(each -> fingerprints.add(each.fingerprint()));
            return all;
        } finally {
            running.complete(null);
        }
    }

    /** A peer's exchange may return before this node's does, so an unknown certificate waits for that. */
    @Override
    public void verify(X509Certificate certificate) throws CertificateException {
        String fingerprint = fingerprintOf(certificate);
        if (!fingerprints.contains(fingerprint)) {
            Stages.awaitAtMost(LONGEST_WAIT, exchange);
        }
        if (!fingerprints.contains(fingerprint)) {
            throw new CertificateException("no exchange has introduced the peer's certificate");
        }
    }
}
