package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.HandshakeMessage.Hello;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkListener;
import io.troupe.runtime.internal.link.LinkProvider;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.protocol.Roster;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link Route}s from one rank of a world to the others. It hands its callers' work to the connector's thread. */
final class Routes implements WorldLinks {
    final Roster roster;
    final int rank;
    final LinkListener listener;
    final SharedMemory memory;

    private final ConnectorContext context;
    private final LinkProvider.PacketSender packets;
    private final Map<Integer, Route> routes = new HashMap<>();

    /** Lets packets bypass the connector's thread. */
    private final Map<Integer, PacketChannel> channels = new ConcurrentHashMap<>();

    private final Set<Integer> unreachable = ConcurrentHashMap.newKeySet();

    private volatile boolean closed;

    Routes(
            ConnectorContext context,
            Roster roster,
            int rank,
            LinkProvider.PacketSender packets,
            LinkListener listener) {
        this.context = context;
        this.roster = roster;
        this.rank = rank;
        this.packets = packets;
        this.listener = listener;
        this.memory = new SharedMemory(context, roster, rank);
    }

    @Override
    public void connect(int peer) {
        Objects.checkIndex(peer, roster.members().size());
        if (!context.loop.submit(() -> route(peer).connect()) && !closed) {
            listener.failed(peer, new LinkFailure(true, "this node is shutting down"));
        }
    }

    @Override
    public void forget(int peer) {
        context.loop.submit(() -> {
            memory.onGone(peer);
            route(peer).forget();
        });
    }

    @Override
    public void onClosed(int peer) {
        context.loop.submit(() -> route(peer).onClosed());
    }

    @Override
    public void setReachable(int peer, boolean reachable) {
        if (!reachable) {
            unreachable.add(peer);
        } else if (unreachable.remove(peer)) {
            context.loop.submit(() -> route(peer).onReachable());
        }
    }

    @Override
    public void onPacket(int from, byte[] packet) {
        PacketChannel channel = channels.get(from);
        if (channel != null) {
            channel.onPacket(packet);
        } else if (isPeer(from)) {
            context.loop.submit(() -> {
                route(from).onPacket();
                PacketChannel opened = channels.get(from);
                if (opened != null) {
                    opened.onPacket(packet);
                }
            });
        }
    }

    @Override
    public void close() {
        closed = true;
        context.loop.submit(this::abandon);
    }

    boolean isUnreachable(int peer) {
        return unreachable.contains(peer);
    }

    boolean isClosed() {
        return closed;
    }

    void abandon() {
        closed = true;
        context.worlds.remove(this);
        routes.values().forEach(Route::abandon);
        memory.close();
    }

    boolean isCalledBy(Hello hello) {
        return hello.world() == roster.id() && hello.to() == rank && isPeer(hello.from());
    }

    Route route(int peer) {
        return routes.computeIfAbsent(peer, unused -> new Route(context, this, peer));
    }

    PacketChannel openPackets(int peer) {
        PacketChannel channel =
                new PacketChannel(context.settings.artery(), packet -> packets.send(peer, packet), listener::wake);
        channels.put(peer, channel);
        return channel;
    }

    private boolean isPeer(int other) {
        return other >= 0 && other < roster.members().size() && other != rank;
    }
}
