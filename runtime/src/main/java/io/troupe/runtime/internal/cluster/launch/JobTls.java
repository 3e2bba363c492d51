package io.troupe.runtime.internal.cluster.launch;

import akka.remote.artery.tcp.SSLEngineProvider;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.request.Stages;
import java.io.IOException;
import java.net.Socket;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import scala.Option;

/** Mutual TLS 1.3 among the nodes that trust each other. Any thread may call. */
final class JobTls implements SSLEngineProvider {
    private static final String PROTOCOL = "TLSv1.3";
    private static final String CIPHER_SUITE = "TLS_AES_128_GCM_SHA256";

    private record Identity(X509Certificate certificate, SSLContext context) {}

    private final JobTrust.Check check;
    private final CompletableFuture<Identity> identity;

    /** Trusts the nodes that have the secret. */
    JobTls(JobSecret secret) {
        this(secret, certificate -> NodeCertificate.verify(certificate, secret));
    }

    /** The JDK's TLS is slow to load, so that is done on another thread while Akka starts. */
    JobTls(JobSecret issuer, JobTrust.Check check) {
        this.check = check;
        this.identity =
                CompletableFuture.supplyAsync(() -> newIdentity(issuer, check), NodeSystems.newThread("troupe-tls"));
    }

    /** Throws if the keys cannot be made, which Artery would only log. */
    void awaitReady() {
        Stages.await(identity, "making this node's keys");
    }

    X509Certificate certificate() {
        return identity.join().certificate;
    }

    /** Puts TLS on a connection, and closes that with it. */
    Socket secure(Socket connected, boolean client) throws IOException {
        SSLSocket socket =
                (SSLSocket) identity.join().context.getSocketFactory().createSocket(connected, null, -1, true);
        socket.setUseClientMode(client);
        socket.setSSLParameters(parameters());
        return socket;
    }

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        return engine(host, port, false);
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return engine(host, port, true);
    }

    @Override
    public Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return objection(session);
    }

    @Override
    public Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return objection(session);
    }

    /** A resumed session has bypassed the trust manager, so its certificate is checked here. */
    private Option<Throwable> objection(SSLSession session) {
        try {
            check.verify((X509Certificate) session.getPeerCertificates()[0]);
            return Option.empty();
        } catch (SSLPeerUnverifiedException | CertificateException stranger) {
            return Option.apply(stranger);
        }
    }

    private SSLEngine engine(String host, int port, boolean client) {
        SSLEngine engine = identity.join().context.createSSLEngine(host, port);
        engine.setUseClientMode(client);
        engine.setSSLParameters(parameters());
        return engine;
    }

    private static SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters(new String[] {CIPHER_SUITE}, new String[] {PROTOCOL});
        parameters.setNeedClientAuth(true);
        parameters.setAlgorithmConstraints(new OneKeyShare());
        return parameters;
    }

    private static Identity newIdentity(JobSecret issuer, JobTrust.Check check) {
        try {
            SSLContext context = SSLContext.getInstance(PROTOCOL);
            NodeKey key = new NodeKey(issuer);
            context.init(new KeyManager[] {key}, new TrustManager[] {new JobTrust(check)}, null);
            return new Identity(key.certificate(), context);
        } catch (GeneralSecurityException e) {
            throw new TroupeException(Reason.OTHER, -1, "this JVM cannot do TLS 1.3 with an Ed25519 key: " + e, e);
        }
    }

    /** Otherwise each handshake makes a second key, which goes unused beside the X25519 one. */
    private static final class OneKeyShare implements AlgorithmConstraints {
        @Override
        public boolean permits(Set<CryptoPrimitive> uses, String algorithm, AlgorithmParameters parameters) {
            return !algorithm.startsWith("secp") && !algorithm.startsWith("ffdhe");
        }

        @Override
        public boolean permits(Set<CryptoPrimitive> uses, Key key) {
            return true;
        }

        @Override
        public boolean permits(Set<CryptoPrimitive> uses, String algorithm, Key key, AlgorithmParameters parameters) {
            return true;
        }
    }
}
