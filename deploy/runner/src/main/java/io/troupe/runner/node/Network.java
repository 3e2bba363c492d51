package io.troupe.runner.node;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.Security;
import java.time.Duration;

/** What a node asks of its host's network. */
public interface Network {
    InetAddress resolve(String host) throws IOException, InterruptedException;

    /** The address of this host from which the peer is reached. */
    InetAddress routeTo(InetAddress peer) throws IOException;

    /** The real one. It retries a name for as long as {@code patience}, since its pod or host may not be up yet. */
    static Network retryingFor(Duration patience) {
        // Or each failed look-up would be believed for 10 s.
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        long began = System.nanoTime();
        return new Network() {
            private static final long RETRY_MILLIS = 250;

            @Override
            public InetAddress resolve(String host) throws IOException, InterruptedException {
                while (true) {
                    try {
                        return InetAddress.getByName(host);
                    } catch (UnknownHostException e) {
                        if (Duration.ofNanos(System.nanoTime() - began).compareTo(patience) > 0) {
                            throw new UnknownHostException(
                                    host + " did not resolve within " + patience.toSeconds() + " s (--join-timeout)");
                        }
                        Thread.sleep(RETRY_MILLIS);
                    }
                }
            }

            @Override
            public InetAddress routeTo(InetAddress peer) throws IOException {
                // Connecting a datagram socket chooses the route, and sends nothing.
                try (DatagramSocket probe = new DatagramSocket()) {
                    probe.connect(new InetSocketAddress(peer, Addresses.DEFAULT_PORT));
                    return probe.getLocalAddress();
                }
            }
        };
    }
}
