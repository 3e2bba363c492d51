package io.troupe.runtime.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ActorSystem;
import akka.actor.BootstrapSetup;
import akka.actor.setup.ActorSystemSetup;
import akka.remote.artery.tcp.ConfigSSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.link.LinkKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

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
        return ArteryTls.following(host);
    }

    @Test
    void rotatingKeysServeToo() throws Exception {
        ActorSystem system = system(ours.asRotatingKeys(), ActorSystemSetup.empty());
        Pair pair =
                pair(node("link = tcp", ArteryTls.following(system)), node("link = tcp", ArteryTls.following(system)));

        assertThat(pair.zero().dial().link().kind()).isEqualTo(LinkKind.TCP);
        converse(pair, 10);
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
        Security untrusted = ArteryTls.following(system(theirs.trusting(ours), ActorSystemSetup.empty()));

        assertThat(refusal(security(), untrusted)).containsIgnoringCase("certification path");
    }

    @Test
    void anUntrustedDiallerIsRefusedEvenIfArteryWouldNotAsk() throws IOException {
        String lax = ours.trusting(theirs) + "config-ssl-engine.require-mutual-authentication = off";
        Security acceptor = ArteryTls.following(system(lax, ActorSystemSetup.empty()));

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
        Security picky = ArteryTls.following(system(ours.trusting(ours), ActorSystemSetup.create(setup)));

        assertThat(refusal(picky, security())).contains("not on the list");
    }

    @Test
    void neitherSideFallsBackToPlainText() throws IOException {
        String keys = "link = tcp, connect-timeout = 500ms";
        Pair pair = pair(node(keys, security()), node(keys));

        assertThat(pair.zero().dial().failure()).startsWith("cannot connect");
        assertThat(pair.one().dial().failure()).startsWith("cannot connect");
    }

    private String refusal(Security dialler, Security acceptor) throws IOException {
        Pair pair = pair(node("link = tcp", dialler), node("link = tcp", acceptor));
        String reason = pair.zero().dial().failure();
        assertThat(pair.one().outcomes).hasValue(0);
        return reason;
    }

    /** Artery itself is not started: only its settings matter. */
    private static ActorSystem system(String sslKeys, ActorSystemSetup setup) {
        Config config = ConfigFactory.parseString(
                "akka.loglevel = WARNING, akka.remote.artery { transport = tls-tcp, ssl { %s \n } }"
                        .formatted(sslKeys));
        ActorSystem system = ActorSystem.create("tls", setup.and(BootstrapSetup.create(config)));
        SYSTEMS.add(system);
        return system;
    }
}
