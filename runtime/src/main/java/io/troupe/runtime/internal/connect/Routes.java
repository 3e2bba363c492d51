package io.troupe.runtime.internal.connect;

import io.troupe.runtime.internal.connect.Greeting.Hello;
import io.troupe.runtime.internal.link.artery.ArteryLink;
import io.troupe.runtime.internal.link.shm.RingSize;
import io.troupe.runtime.internal.roster.ControlPlane;
import io.troupe.runtime.internal.roster.Roster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link Route}s from one rank of a world to the others. It hands its callers' work to the connector's thread. */
final class Routes implements Switchboard {
    final Roster roster;
    final int rank;
    final LinkListener listener;
    final RingSize ringSize;

    private final Exchange exchange;
    private final ControlPlane control;
    private final Map<Integer, Route> routes = new HashMap<>();

    /** Lets packets bypass the connector's thread. */
    private final Map<Integer, ArteryLink> arteryLinks = new ConcurrentHashMap<>();

    private volatile boolean closed;

    Routes(Exchange exchange, Roster roster, int rank, ControlPlane control, LinkListener listener) {
        this.exchange = exchange;
        this.roster = roster;
        this.rank = rank;
        this.control = control;
        this.listener = listener;
        long ranksOnHost = roster.members().stream()
                .filter(member -> member.endpoint().hostId().equals(exchange.endpoint.hostId()))
                .count();
        this.ringSize = exchange.settings.ring().sharedAmong((int) ranksOnHost);
    }

    @Override
    public void connect(int peer) {
        Objects.checkIndex(peer, roster.members().size());
        if (!exchange.loop.submit(() -> route(peer).connect()) && !closed) {
            listener.failed(peer, "this node is shutting down");
        }
    }

    @Override
    public void forget(int peer) {
        exchange.loop.submit(() -> route(peer).abandon());
    }

    @Override
    public void onPacket(int from, byte[] packet) {
        ArteryLink link = arteryLinks.get(from);
        if (link != null) {
            link.onPacket(packet);
        } else if (isPeer(from)) {
            exchange.loop.submit(() -> {
                route(from).onPacket();
                ArteryLink opened = arteryLinks.get(from);
                if (opened != null) {
                    opened.onPacket(packet);
                }
            });
        }
    }

    @Override
    public void close() {
        closed = true;
        exchange.loop.submit(this::abandon);
    }

    boolean isClosed() {
        return closed;
    }

    void abandon() {
        closed = true;
        exchange.worlds.remove(this);
        routes.values().forEach(Route::abandon);
    }

    boolean isCalledBy(Hello hello) {
        return hello.world() == roster.id() && hello.to() == rank && isPeer(hello.from());
    }

    Route route(int peer) {
        return routes.computeIfAbsent(peer, unused -> new Route(exchange, this, peer));
    }

    ArteryLink openArteryLink(int peer) {
        ArteryLink link = new ArteryLink(exchange.settings.artery(), new ArteryLink.Carrier() {
            @Override
            public void send(byte[] packet) {
                control.sendPacket(peer, packet);
            }

            @Override
            public void wake() {
                listener.wake();
            }

            @Override
            public void schedule(long delayNanos, Runnable task) {
                exchange.loop.submit(() -> exchange.loop.after(Duration.ofNanos(delayNanos), task));
            }
        });
        arteryLinks.put(peer, link);
        return link;
    }

    private boolean isPeer(int other) {
        return other >= 0 && other < roster.members().size() && other != rank;
    }
}
