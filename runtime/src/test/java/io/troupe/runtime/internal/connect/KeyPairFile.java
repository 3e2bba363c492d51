package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A fresh RSA key with a self-signed certificate. Its file serves both as a key store and as a trust store. */
record KeyPairFile(Path store) {
    private static final String PASSWORD = "changeme";

    static KeyPairFile generate(Path directory, String name) throws IOException, InterruptedException {
        Path store = directory.resolve(name + ".p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", "key", "-keyalg", "RSA", "-keysize", "2048"));
        command.addAll(List.of("-dname", "CN=" + name, "-storepass", PASSWORD, "-keystore", store.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return new KeyPairFile(store);
    }

    /** Keys under {@code akka.remote.artery.ssl} for Akka's default provider. */
    String trusting(KeyPairFile trusted) {
        return """
            config-ssl-engine {
              key-store = "%s", trust-store = "%s"
              protocol = TLSv1.3, enabled-algorithms = [TLS_AES_128_GCM_SHA256]
            }
            """.formatted(store, trusted.store);
    }

    /** The same for the provider that reads PEM files. */
    String asRotatingKeys() throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        Path key = pem("PRIVATE KEY", keys.getKey("key", PASSWORD.toCharArray()).getEncoded());
        Path certificate = pem("CERTIFICATE", keys.getCertificate("key").getEncoded());
        return """
            ssl-engine-provider = akka.remote.artery.tcp.ssl.RotatingKeysSSLEngineProvider
            rotating-keys-engine { key-file = "%s", cert-file = "%s", ca-cert-file = "%s" }
            """.formatted(key, certificate, certificate);
    }

    private Path pem(String label, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return Files.writeString(
                Files.createTempFile(store.getParent(), "key", ".pem"),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label));
    }
}
