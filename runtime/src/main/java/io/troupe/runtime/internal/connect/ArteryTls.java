package io.troupe.runtime.internal.connect;

import akka.actor.ActorSystem;
import akka.actor.ExtendedActorSystem;
import akka.remote.artery.tcp.SSLEngineProvider;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import io.troupe.runtime.internal.link.tcp.Pipe;
import io.troupe.runtime.internal.link.tcp.TlsPipe;
import io.troupe.runtime.internal.roster.Endpoint;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** TLS with the keys, protocols and checks of the host's Artery, from a provider made the way Artery makes its own. */
final class ArteryTls implements Security {
    private final ExtendedActorSystem system;

    private @Nullable SSLEngineProvider provider;

    private ArteryTls(ExtendedActorSystem system) {
        this.system = system;
    }

    /** TLS if, and only if, the system's Artery uses it. */
    static Security following(ActorSystem system) {
        String transport = system.settings().config().getString("akka.remote.artery.transport");
        return transport.equalsIgnoreCase("tls-tcp") ? new ArteryTls((ExtendedActorSystem) system) : NONE;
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
            Optional<SSLEngineProviderSetup> setup = system.settings().setup().get(SSLEngineProviderSetup.class);
            provider = setup.isPresent() ? setup.get().sslEngineProvider().apply(system) : configuredProvider();
        }
        return provider;
    }

    private SSLEngineProvider configuredProvider() throws SSLException {
        String name = system.settings().config().getString("akka.remote.artery.ssl.ssl-engine-provider");
        try {
            var constructor = Class.forName(name, true, system.dynamicAccess().classLoader())
                    .asSubclass(SSLEngineProvider.class)
                    .getDeclaredConstructor(ActorSystem.class);
            constructor.setAccessible(true);
            return constructor.newInstance(system);
        } catch (ReflectiveOperationException e) {
            throw new SSLException("cannot make the SSLEngineProvider " + name, e);
        }
    }

    private static void raise(Option<Throwable> objection) throws SSLException {
        if (objection.isDefined()) {
            throw new SSLException(objection.get().getMessage(), objection.get());
        }
    }
}
