package io.troupe.simulation;

import io.troupe.runtime.internal.link.Connection;
import io.troupe.runtime.internal.link.ConnectionMonitor;
import io.troupe.runtime.internal.link.ConnectionMonitor.Health;
import io.troupe.runtime.internal.link.LinkFailure;
import io.troupe.runtime.internal.link.LinkListener;
import io.troupe.runtime.internal.link.LinkProvider;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.link.PacketChannel;
import io.troupe.runtime.internal.link.Pipe;
import io.troupe.runtime.internal.link.WorldLinks;
import io.troupe.runtime.internal.link.shm.RingSize;
import io.troupe.runtime.internal.link.shm.SelfLink;
import io.troupe.runtime.internal.link.stream.StreamLink;
import io.troupe.runtime.internal.protocol.Endpoint;
import io.troupe.runtime.internal.protocol.Roster;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes one node's links: the real stream link, over {@link SimulatedPipe}s or over packets through the cluster. */
final class SimulatedLinks implements LinkProvider {
    private static final long CONNECT_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(40);
    private static final long REDIAL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    final MemoryBudget budget;

    private final SimulatedCluster cluster;
    private final Network network;
    private final SimulatedNode node;
    private final Endpoint endpoint;
    private final Map<Long, Rank> worlds = new HashMap<>();

    SimulatedLinks(SimulatedCluster cluster, SimulatedNode node, long hostId, MemoryBudget budget) {
        this.cluster = cluster;
        this.network = cluster.network;
        this.node = node;
        this.endpoint = new Endpoint(node.id.host(), 7000, hostId, hostId);
        this.budget = budget;
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public WorldLinks open(Roster roster, int rank, PacketSender packets, LinkListener listener) {
        Rank opened = new Rank(roster, rank, packets, listener);
        worlds.put(roster.id(), opened);
        return opened;
    }

    @Override
    public void close() {}

    boolean hasOpenWorld() {
        return !worlds.isEmpty();
    }

    private final class Rank implements WorldLinks {
        final Roster roster;
        final int rank;
        final PacketSender packets;
        final LinkListener listener;
        final Map<Integer, Route> routes = new HashMap<>();

        Rank(Roster roster, int rank, PacketSender packets, LinkListener listener) {
            this.roster = roster;
            this.rank = rank;
            this.packets = packets;
            this.listener = listener;
        }

        Route route(int peer) {
            return routes.computeIfAbsent(peer, absent -> new Route(this, peer));
        }

        @Override
        public void connect(int peer) {
            if (route(peer).connections == 0) {
                route(peer).seek();
            }
        }

        @Override
        public void forget(int peer) {
            route(peer).wanted &= route(peer).connections > 0;
        }

        @Override
        public void onClosed(int peer) {
            route(peer).closed |= route(peer).connections > 0;
            route(peer).wanted = false;
        }

        @Override
        public void setReachable(int peer, boolean reachable) {}

        @Override
        public void onPacket(int from, byte[] packet) {
            Route route = route(from);
            if (route.channel == null && !route.closed) {
                route.useArtery();
            }
            if (route.channel != null) {
                route.channel.onPacket(packet);
            }
        }

        @Override
        public void close() {
            worlds.remove(roster.id());
        }
    }

    /** As the real one, but a handshake takes one step. */
    private final class Route {
        final Rank world;
        final int peer;
        int connections;
        int efforts;
        boolean wanted;
        boolean closed;

        @Nullable
        PacketChannel channel;

        Route(Rank world, int peer) {
            this.world = world;
            this.peer = peer;
        }

        void seek() {
            if (!wanted) {
                wanted = true;
                int effort = ++efforts;
                long deadline = network.events.nanos() + CONNECT_TIMEOUT_NANOS;
                network.events.after(network.delay(), () -> dial(effort, REDIAL_NANOS, deadline));
            }
        }

        void onHealth(ConnectionMonitor.Report report) {
            if (report.connection() != connections) {
                return;
            }
            if (report.health() == Health.ALIVE) {
                wanted = false;
            } else if (!closed) {
                world.listener.interrupted(peer, false);
                seek();
            }
        }

        private void dial(int effort, long pauseNanos, long deadline) {
            if (!wanted || effort != efforts || worlds.get(world.roster.id()) != world || node.isDead()) {
                return;
            }
            SimulatedCluster.Host host = cluster.hostOf(world.roster.nodeOf(peer));
            Rank other = host.links().worlds.get(world.roster.id());
            Route back = other == null ? null : other.route(world.rank);
            boolean answers = !network.separates(node, host.node()) && !cluster.isSilent(host.node());
            Network.Block block = network.blockBetween(node, host.node());
            if (peer == world.rank) {
                wanted = false;
                connections++;
                world.listener.linked(peer, new SelfLink(RingSize.fitting(4096, network.chunkBytes)));
            } else if (answers && (host.node().isDead() || (back == null ? connections > 0 : back.closed))) {
                if (host.node().isDead()) {
                    world.listener.interrupted(peer, true);
                }
                fail(false, "its connection closed");
            } else if ((answers && block == Network.Block.ALL)
                    || (connections == 0 && network.events.nanos() > deadline)) {
                fail(true, "the connection could not be made");
            } else if (answers && block == Network.Block.DIRECT) {
                useArtery();
            } else if (answers && back != null && connect(back, host.node())) {
                network.events.fold(connections);
            } else {
                network.events.after(pauseNanos, () -> dial(effort, Math.min(2 * pauseNanos, 1_000_000_000), deadline));
            }
        }

        /** The acceptor's last word may be lost, so that it alone has the connection. */
        private boolean connect(Route back, SimulatedNode acceptor) {
            SimulatedPipe pipe = SimulatedPipe.between(network, node, acceptor);
            network.pipes.add(pipe);
            back.handOver(pipe.other());
            boolean heard = !network.events.chance(10 * network.resetChance);
            if (heard) {
                handOver(pipe);
            } else {
                pipe.abort();
            }
            return heard;
        }

        void useArtery() {
            channel =
                    new PacketChannel(network.artery, packet -> world.packets.send(peer, packet), world.listener::wake);
            handOver(channel);
        }

        private void handOver(Connection connection) {
            wanted = false;
            boolean first = connections++ == 0;
            network.deliver(node, node, () -> {
                if (first) {
                    world.listener.linked(
                            peer,
                            new StreamLink(
                                    connection,
                                    network.chunkBytes,
                                    new StreamLink.Context(budget, node, Pipe::abort),
                                    this::onHealth));
                } else {
                    world.listener.resumed(peer, connection);
                }
            });
        }

        private void fail(boolean cannotConnect, String reason) {
            wanted = false;
            closed = true;
            network.deliver(node, node, () -> world.listener.failed(peer, new LinkFailure(cannotConnect, reason)));
        }
    }
}
