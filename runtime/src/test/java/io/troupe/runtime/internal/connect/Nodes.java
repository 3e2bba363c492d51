package io.troupe.runtime.internal.connect;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import io.troupe.runtime.internal.link.MemoryBudget;
import io.troupe.runtime.internal.protocol.Endpoint;
import io.troupe.runtime.internal.protocol.Member;
import io.troupe.runtime.internal.protocol.NodeId;
import io.troupe.runtime.internal.protocol.Roster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests of connectors on loopback. It closes whatever it made. */
abstract class Nodes {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final String HOST = LOOPBACK.getHostAddress();
    static final String SECRET = "correct horse battery staple";

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private long worlds;

    /** The two ranks of a world, whose Artery packets reach each other. */
    record Pair(Rank zero, Rank one) {
        Pair {
            zero.packets = packet -> one.links.onPacket(0, packet);
            one.packets = packet -> zero.links.onPacket(1, packet);
        }
    }

    @AfterEach
    void closeAll() throws Exception {
        threads.shutdownNow();
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    Config config(String troupeKeys) {
        return ConfigFactory.parseString(troupeKeys)
                .atKey("troupe")
                .withFallback(
                        ConfigValueFactory.fromAnyRef(directory.toString()).atPath("troupe.shm.directory"))
                .withFallback(ConfigFactory.defaultReference());
    }

    Connector node(String troupeKeys) {
        return node(troupeKeys, Security.NONE);
    }

    Connector node(String troupeKeys, Security security) {
        Connector connector = Connector.start(
                LinkSettings.from(config(troupeKeys)), security, new MemoryBudget(64 << 20), HOST, HOST);
        opened.push(connector::close);
        return connector;
    }

    Roster roster(Endpoint zero, Endpoint one) {
        return new Roster(++worlds, "test", SECRET, "akka://test", List.of(member(zero), member(one)));
    }

    static Member member(Endpoint endpoint) {
        return new Member(new NodeId(endpoint.host(), 1, endpoint.port()), endpoint);
    }

    Rank rank(Connector node, Roster roster, int rank) throws IOException {
        Rank made = new Rank(node, roster, rank);
        opened.push(made::close);
        return made;
    }

    Pair pair(Connector zero, Connector one) throws IOException {
        return pair(zero, one, roster(zero.endpoint(), one.endpoint()));
    }

    Pair pair(Connector zero, Connector one, Roster roster) throws IOException {
        return new Pair(rank(zero, roster, 0), rank(one, roster, 1));
    }

    /** Has the two send each other so many frames at once. */
    void converse(Pair pair, int frames) throws Exception {
        Future<?> other = inBackground(() -> pair.one().exchange(frames, frames));
        pair.zero().exchange(frames, frames);
        other.get();
    }

    Future<?> inBackground(Handshake.Action action) {
        return threads.submit(() -> {
            action.run();
            return null;
        });
    }

    /** A port that takes connections, and says nothing unless the test does. */
    ServerSocket silentPort() throws IOException {
        return closedLater(new ServerSocket(0, 50, LOOPBACK));
    }

    /** A port that refuses connections, held so that nothing else can take it. */
    int closedPort() throws IOException {
        Socket holder = closedLater(new Socket());
        holder.bind(new InetSocketAddress(LOOPBACK, 0));
        return holder.getLocalPort();
    }

    Socket connectTo(Connector node) throws IOException {
        return closedLater(new Socket(LOOPBACK, node.endpoint().port()));
    }

    <C extends AutoCloseable> C closedLater(C resource) {
        opened.push(resource);
        return resource;
    }
}
