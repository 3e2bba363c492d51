package io.troupe.runtime.internal.connect;

import akka.actor.ActorSystem;
import akka.actor.ExtendedActorSystem;
import akka.remote.artery.tcp.SSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.link.tcp.TlsPipe;
import io.troupe.runtime.internal.protocol.Endpoint;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.LinkEncryption;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** TLS with the keys, protocols and checks of Akka's remoting, from a provider made the way Akka makes its own. */
final class RemotingTls implements Security {
    private interface ProviderFactory {
        SSLEngineProvider create() throws ReflectiveOperationException;
    }

    private final ProviderFactory factory;

    private @Nullable SSLEngineProvider provider;

    private RemotingTls(ProviderFactory factory) {
        this.factory = factory;
    }

    /** TLS if the system's remoting has it, unless {@code troupe.encrypt-links} is off. */
    static Security following(ActorSystem system) {
        Config config = system.settings().config();
        LinkEncryption encryption = LinkEncryption.from(config);
        if (encryption == LinkEncryption.OFF) {
            return NONE;
        }
        ExtendedActorSystem extended = (ExtendedActorSystem) system;
        Optional<String> classic = ClassicTls.providerClass(config);
        if (classic.isPresent()) {
            return new RemotingTls(() -> new ClassicTls(extended, classic.get()));
        }
        if (config.getString("akka.remote.artery.transport").equalsIgnoreCase("tls-tcp")) {
            return new RemotingTls(() -> arteryProvider(extended));
        }
        if (encryption == LinkEncryption.ON) {
            throw new Keys(config).bad(LinkEncryption.KEY, "auto or off, as this system's remoting has no TLS keys");
        }
        return NONE;
    }

    @Override
    public Pipe dialled(SocketChannel socket, Endpoint peer) throws SSLException {
        SSLEngineProvider keys = provider();
        return TlsPipe.client(
                socket,
                keys.createClientSSLEngine(peer.host(), peer.port()),
                session -> raise(keys.verifyClientSession(peer.host(), session)));
    }

    @Override
    public Pipe accepted(SocketChannel socket, Endpoint own) throws SSLException {
        SSLEngineProvider keys = provider();
        return TlsPipe.server(
                socket,
                keys.createServerSSLEngine(own.host(), own.port()),
                session -> raise(keys.verifyServerSession(own.host(), session)));
    }

    private SSLEngineProvider provider() throws SSLException {
        if (provider == null) {
            try {
                provider = factory.create();
            } catch (ReflectiveOperationException e) {
                throw new SSLException("cannot make Akka's SSLEngineProvider: " + e, e);
            }
        }
        return provider;
    }

    private static SSLEngineProvider arteryProvider(ExtendedActorSystem system) throws ReflectiveOperationException {
        Optional<SSLEngineProviderSetup> setup = system.settings().setup().get(SSLEngineProviderSetup.class);
        if (setup.isPresent()) {
            return setup.get().sslEngineProvider().apply(system);
        }
        String name = system.settings().config().getString("akka.remote.artery.ssl.ssl-engine-provider");
        return (SSLEngineProvider) instantiate(system, name);
    }

    static Object instantiate(ExtendedActorSystem system, String providerClass) throws ReflectiveOperationException {
        var constructor = Class.forName(
                        providerClass, true, system.dynamicAccess().classLoader())
                .getDeclaredConstructor(ActorSystem.class);
        constructor.setAccessible(true);
        return constructor.newInstance(system);
    }

    private static void raise(Option<Throwable> objection) throws SSLException {
        if (objection.isDefined()) {
            throw new SSLException(objection.get().getMessage(), objection.get());
        }
    }
}
