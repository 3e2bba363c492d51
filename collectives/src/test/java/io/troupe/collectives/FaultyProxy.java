package io.troupe.collectives;

import io.troupe.runtime.internal.link.Sockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Stands in front of a node's port on loopback, like a load balancer, and does harm to the connections through it. */
final class FaultyProxy implements AutoCloseable {
    /** The node listens here, on the port that has the same number as the proxy's. */
    static final String BEHIND = "127.0.0.2";

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    final AtomicInteger resets = new AtomicInteger();

    private final ServerSocket port = new ServerSocket(0, 50, LOOPBACK);
    private final Set<Relay> relays = ConcurrentHashMap.newKeySet();

    private final LongSupplier lifetimes;

    /** Each connection is reset when it has carried as many bytes as {@code lifetimes} gives. */
    FaultyProxy(LongSupplier lifetimes) throws IOException {
        this.lifetimes = lifetimes;
        inBackground(this::accept);
    }

    int port() {
        return port.getLocalPort();
    }

    void resetAll() {
        relays.forEach(Relay::reset);
    }

    /** The connections that exist now carry nothing more, not even their end. */
    void silenceAll() {
        relays.forEach(relay -> relay.silent = true);
    }

    /** Refuses connections from now on, and resets those it has. */
    @Override
    public void close() {
        Sockets.close(port);
        resetAll();
    }

    private void accept() {
        try {
            while (true) {
                Relay relay = new Relay(port.accept(), lifetimes.getAsLong());
                relays.add(relay);
                inBackground(relay::start);
            }
        } catch (IOException closed) {
            resetAll();
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Relay {
        final Socket dialler;
        final Socket acceptor = new Socket();
        final AtomicLong life;
        volatile boolean silent;

        Relay(Socket dialler, long bytes) {
            this.dialler = dialler;
            this.life = new AtomicLong(bytes);
        }

        void start() {
            try {
                acceptor.connect(new InetSocketAddress(BEHIND, port()));
                inBackground(() -> pump(acceptor, dialler));
                pump(dialler, acceptor);
            } catch (IOException e) {
                reset();
            }
        }

        private void pump(Socket from, Socket to) {
            byte[] bytes = new byte[16 << 10];
            try {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(bytes)) > 0 && !silent; ) {
                    long left = life.getAndAdd(-count);
                    to.getOutputStream().write(bytes, 0, (int) Math.max(0, Math.min(count, left)));
                    if (left <= count) {
                        resets.addAndGet(left > 0 ? 1 : 0);
                        reset();
                    }
                }
                if (!silent) {
                    to.shutdownOutput();
                }
            } catch (IOException e) {
                if (!silent) {
                    reset();
                }
            }
        }

        void reset() {
            relays.remove(this);
            for (Socket socket : List.of(dialler, acceptor)) {
                try (socket) {
                    socket.setSoLinger(true, 0);
                } catch (IOException closedAlready) {
                    // The other direction has reset it.
                }
            }
        }
    }
}
