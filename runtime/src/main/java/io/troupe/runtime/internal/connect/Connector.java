package io.troupe.runtime.internal.connect;

import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.connect.LinkSettings.Choice;
import io.troupe.runtime.internal.link.LinkListener;
import io.troupe.runtime.internal.link.LinkProvider;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.link.Sockets;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.protocol.Endpoint;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the links of all of a node's worlds, with one port and one thread. Any thread may call. */
public final class Connector implements LinkProvider {
    private static final int BACKLOG = 1024;

    /** Artery's stand-ins for this machine's own address. */
    private static final Set<String> OWN_ADDRESS = Set.of("<getHostAddress>", "<getHostName>");

    private final ConnectorContext context;
    private final @Nullable Acceptor acceptor;

    private Connector(ConnectorContext context, @Nullable Acceptor acceptor) {
        this.context = context;
        this.acceptor = acceptor;
    }

    /** Starts to listen, following the system's Artery in its hosts and its use of TLS. */
    public static Connector start(ActorSystem<?> system, MemoryBudget budget) {
        Config config = system.settings().config();
        String canonicalHost = system.address()
                .getHost()
                .orElse(InetAddress.getLoopbackAddress().getHostAddress());
        String bindHost = orElse(config.getString("akka.remote.artery.bind.hostname"), canonicalHost);
        return start(
                LinkSettings.from(config),
                RemotingTls.following(system.classicSystem()),
                budget,
                bindHost,
                canonicalHost);
    }

    static Connector start(
            LinkSettings settings,
            Security security,
            MemoryBudget budget,
            String arteryBindHost,
            String canonicalHost) {
        String bindHost = orElse(settings.bindHost(), arteryBindHost);
        String host = orElse(settings.advertisedHost(), canonicalHost);
        ServerSocketChannel port = null;
        try {
            int advertisedPort = 0;
            if (settings.link() != Choice.ARTERY) {
                port = ServerSocketChannel.open();
                port.bind(new InetSocketAddress(addressOf(bindHost), settings.port()), BACKLOG)
                        .configureBlocking(false);
                advertisedPort =
                        settings.advertisedPort() == 0 ? port.socket().getLocalPort() : settings.advertisedPort();
            }
            Endpoint endpoint =
                    new Endpoint(host, advertisedPort, HostId.ofMachine(), HostId.of(settings.shmDirectory(), host));
            return start(new ConnectorContext(settings, security, endpoint, new EventLoop(), budget), port);
        } catch (IOException e) {
            if (port != null) {
                Sockets.close(port);
            }
            throw new TroupeException(
                    TroupeException.Reason.IO,
                    -1,
                    "cannot listen on " + bindHost + ":" + settings.port() + " (troupe.bind-host, troupe.port): "
                            + e.getMessage(),
                    e);
        }
    }

    private static Connector start(ConnectorContext context, @Nullable ServerSocketChannel port) throws IOException {
        Acceptor acceptor = null;
        if (port != null) {
            acceptor = new Acceptor(context, port);
            // The JDK's cryptography is slow to load; this overlaps it with the forming of the world.
            context.loop.submit(context::prover);
        }
        context.loop.start("troupe-connector");
        return new Connector(context, acceptor);
    }

    @Override
    public Endpoint endpoint() {
        return context.endpoint;
    }

    @Override
    public WorldLinks open(Roster roster, int rank, PacketSender packets, LinkListener listener) {
        Routes routes = new Routes(context, roster, rank, packets, listener);
        context.worlds.add(routes);
        context.loop.submit(routes.memory::join);
        return routes;
    }

    @Override
    public void close() {
        context.loop.stop(() -> {
            context.close();
            if (acceptor != null) {
                acceptor.close();
            }
        });
    }

    private static InetAddress addressOf(String host) throws UnknownHostException {
        return OWN_ADDRESS.contains(host) ? InetAddress.getLocalHost() : InetAddress.getByName(host);
    }

    private static String orElse(String host, String fallback) {
        return host.isEmpty() ? fallback : host;
    }
}
