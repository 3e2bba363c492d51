package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.ActorSystem;
import akka.actor.BootstrapSetup;
import akka.actor.setup.ActorSystemSetup;
import akka.remote.artery.tcp.ConfigSSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

@Tag("slow")
class TlsTest extends LinkContract {
    private static final List<ActorSystem> SYSTEMS = new ArrayList<>();

    private static KeyPairFile ours;
    private static KeyPairFile theirs;
    private static ActorSystem host;

    TlsTest() {
        super(LinkKind.TCP);
    }

    @BeforeAll
    static void makeKeys(@TempDir Path directory) throws Exception {
        ours = KeyPairFile.generate(directory, "ours");
        theirs = KeyPairFile.generate(directory, "theirs");
        host = system(ours.trusting(ours), ActorSystemSetup.empty());
    }

    @AfterAll
    static void stopSystems() {
        SYSTEMS.forEach(ActorSystem::terminate);
        SYSTEMS.forEach(
                system -> system.getWhenTerminated().toCompletableFuture().join());
        SYSTEMS.clear();
    }

    @Override
    Security security() {
        return RemotingTls.following(host);
    }

    @Test
    void rotatingKeysServeToo() throws Exception {
        ActorSystem system = system(ours.asRotatingKeys(), ActorSystemSetup.empty());
        Pair pair = pair(
                node("link = tcp", RemotingTls.following(system)), node("link = tcp", RemotingTls.following(system)));

        assertThat(pair.zero().dial().link().kind()).isEqualTo(LinkKind.TCP);
        converse(pair, 10);
    }

    /** If it could not, two ends whose sockets are both full would wait for each other. */
    @Test
    void anEndThatCannotWriteReadsThroughKeyUpdates() throws Exception {
        assertThat(java.security.Security.getProperty("jdk.tls.keyLimits")).endsWith("2^18");
        Pair pair = pair(node("link = tcp", security()), node("link = tcp", security()));
        Link reader = pair.zero().dial().link();
        Link writer = pair.one().link();
        ((SocketChannel) reader.socket()).setOption(StandardSocketOptions.SO_SNDBUF, 4096);
        // The writer reads no acknowledgement, so this must fit in its window. It is three times the key's limit.
        int[] unread = {7};

        for (int unsent = unread[0]; unread[0] > 0; writer.flush()) {
            while (reader.claim(reader.chunkBytes()) != Link.FULL) {
                reader.commit();
            }
            if (unsent > 0 && writer.claim(writer.chunkBytes()) != Link.FULL) {
                writer.commit();
                unsent--;
            }
            reader.poll((offset, bytes) -> unread[0]--, true);
        }

        assertThat(reader.flush()).as("whether the reader could write").isFalse();
    }

    @Test
    void classicRemotingsKeysServeToo() throws Exception {
        Security classic = classic(ours);
        Pair pair = pair(node("link = tcp", classic), node("link = tcp", classic));

        assertThat(pair.zero().dial().link().kind()).isEqualTo(LinkKind.TCP);
        converse(pair, 10);
        assertThat(refusal(classic, classic(theirs))).containsIgnoringCase("certification path");
    }

    @Test
    void encryptionCanBeDeclinedButNotHadWithoutKeys() {
        ActorSystem declining = system(
                ConfigFactory.parseString("troupe.encrypt-links = off, akka.remote.artery.transport = tls-tcp"),
                ActorSystemSetup.empty());
        ActorSystem keyless = system(ConfigFactory.parseString("troupe.encrypt-links = on"), ActorSystemSetup.empty());

        assertThat(RemotingTls.following(declining)).isSameAs(Security.NONE);
        assertThatThrownBy(() -> RemotingTls.following(keyless))
                .hasMessageContainingAll("troupe.encrypt-links", "no TLS keys");
    }

    @Test
    void ranksOfOneHostStillShareMemory() throws Exception {
        String keys = "shm.ring-size = 1KiB";
        Pair pair = pair(node(keys, security()), node(keys, security()));

        assertThat(pair.zero().dial().link().kind()).isEqualTo(LinkKind.SHM);
        converse(pair, 500);
    }

    @Test
    void anUntrustedAcceptorIsRefused() throws IOException {
        Security untrusted = RemotingTls.following(system(theirs.trusting(ours), ActorSystemSetup.empty()));

        assertThat(refusal(security(), untrusted)).containsIgnoringCase("certification path");
    }

    @Test
    void anUntrustedDiallerIsRefusedEvenIfArteryWouldNotAsk() throws IOException {
        String lax = ours.trusting(theirs) + "config-ssl-engine.require-mutual-authentication = off";
        Security acceptor = RemotingTls.following(system(lax, ActorSystemSetup.empty()));

        assertThat(refusal(security(), acceptor)).contains("certificate");
    }

    @Test
    void aCustomProvidersObjectionIsHeeded() throws IOException {
        var setup = SSLEngineProviderSetup.create(system -> new ConfigSSLEngineProvider(system) {
            @Override
            public Option<Throwable> verifyClientSession(String hostname, SSLSession session) {
                return Option.apply(new SecurityException("not on the list"));
            }
        });
        Security picky = RemotingTls.following(system(ours.trusting(ours), ActorSystemSetup.create(setup)));

        assertThat(refusal(picky, security())).contains("not on the list");
    }

    @Test
    void neitherSideFallsBackToPlainText() throws IOException {
        String keys = "link = tcp, connect-timeout = 500ms";
        Pair pair = pair(node(keys, security()), node(keys));

        assertThat(pair.zero().dial().failure()).contains("could not be made");
        assertThat(pair.one().dial().failure()).contains("could not be made");
    }

    private String refusal(Security dialler, Security acceptor) throws IOException {
        Pair pair = pair(node("link = tcp", dialler), node("link = tcp", acceptor));
        String reason = pair.zero().dial().failure();
        assertThat(pair.one().outcomes).hasValue(0);
        return reason;
    }

    private static Security classic(KeyPairFile keys) {
        Config config = ConfigFactory.parseString("""
            akka.remote.artery.enabled = off
            akka.remote.classic {
              enabled-transports = [akka.remote.classic.netty.ssl]
              netty.ssl.security {
                key-store = "%1$s", trust-store = "%1$s"
                enabled-algorithms = [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]
              }
            }
            """.formatted(keys.store()));
        return RemotingTls.following(system(config, ActorSystemSetup.empty()));
    }

    private static ActorSystem system(String sslKeys, ActorSystemSetup setup) {
        return system(
                ConfigFactory.parseString(
                        "akka.remote.artery { transport = tls-tcp, ssl { %s \n } }".formatted(sslKeys)),
                setup);
    }

    /** Remoting itself is not started: only its settings matter. */
    private static ActorSystem system(Config config, ActorSystemSetup setup) {
        Config quiet = ConfigFactory.parseString("akka.loglevel = WARNING").withFallback(config);
        ActorSystem system = ActorSystem.create("tls", setup.and(BootstrapSetup.create(quiet)));
        SYSTEMS.add(system);
        return system;
    }
}
