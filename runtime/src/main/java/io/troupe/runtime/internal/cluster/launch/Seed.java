package io.troupe.runtime.internal.cluster.launch;

import com.typesafe.config.ConfigException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;

/** Where rank 0's Akka port is. */
public record Seed(String host, int port) {
    static final int MAX_PORT = 65535;
    static final int LONGEST_HOST = 255;

    private static final int DIAL_MILLIS = 2000;
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /**
     * Empty unless the text is HOST:PORT.
     *
     * @throws ConfigException if it is, but the host has an underscore: such a name may resolve, and so look right
     */
    static Optional<Seed> parse(String text) {
        if (text.matches("[\\w.-]+:\\d+") && text.contains("_")) {
            throw new ConfigException.BadValue(
                    "troupe.node.seed",
                    "the host in '" + text + "' has an underscore, which Akka does not allow;"
                            + " give the host's IP address or another of its names");
        }
        try {
            URI uri = new URI("//" + text);
            return Optional.of(uri)
                    .filter(parsed -> parsed.getHost() != null && parsed.getPort() > 0 && parsed.getPort() <= MAX_PORT)
                    .map(parsed -> new Seed(parsed.getHost(), parsed.getPort()))
                    .filter(seed -> seed.toString().equals(text));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    /**
     * Dials until the name resolves and the port accepts, which Artery would retry only slowly.
     *
     * @return the address that accepted
     * @throws IOException the last failure, once the time is up
     */
    InetAddress awaitListening(Duration limit) throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try (Socket probe = new Socket()) {
                probe.connect(new InetSocketAddress(host, port), DIAL_MILLIS);
                return probe.getInetAddress();
            } catch (IOException notYet) {
                if (System.nanoTime() - start >= limit.toNanos()) {
                    throw notYet;
                }
            }
            Thread.sleep(pause);
        }
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
