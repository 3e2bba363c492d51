package io.troupe.runtime.internal.cluster.launch;

import io.troupe.runtime.internal.cluster.JobSecret;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;

/** A node's one key, which is random and stays in memory. TLS itself checks that it suits what the peer offers. */
final class NodeKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "node";

    private final KeyPair pair;
    private final X509Certificate certificate;

    NodeKey(JobSecret secret) throws GeneralSecurityException {
        // It shares its arithmetic with the X25519 key exchange, so there is less to load and compile.
        pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        certificate = NodeCertificate.issue(pair.getPublic(), secret);
    }

    X509Certificate certificate() {
        return certificate;
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return pair.getPrivate();
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {certificate};
    }

    @Override
    public String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return ALIAS;
    }

    @Override
    public String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return ALIAS;
    }

    @Override
    public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return ALIAS;
    }

    @Override
    public String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return ALIAS;
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }
}
