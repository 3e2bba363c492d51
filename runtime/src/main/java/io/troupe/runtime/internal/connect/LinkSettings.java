package io.troupe.runtime.internal.connect;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import io.troupe.runtime.internal.link.ArteryLimits;
import io.troupe.runtime.internal.link.Link;
import io.troupe.runtime.internal.link.shm.RingSize;
import io.troupe.runtime.internal.settings.Keys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/**
 * The keys of the links, checked. reference.conf describes each.
 *
 * @param bindHost empty to follow Artery
 * @param advertisedHost empty to follow Artery
 * @param advertisedPort 0 for the port that was bound
 * @param remotingOnTcp whether Akka's port takes TCP connections
 */
public record LinkSettings(
        Choice link,
        String bindHost,
        String advertisedHost,
        int port,
        int advertisedPort,
        Duration connectTimeout,
        Duration handshakeTimeout,
        Duration silenceTimeout,
        boolean remotingOnTcp,
        Path shmDirectory,
        RingSize ring,
        int tcpChunkBytes,
        ArteryLimits artery) {
    private static final int MIN_CHUNK_BYTES = 64;

    private static final int MIN_RING_BYTES = 1 << 10;
    private static final int MAX_PORT = 65535;
    private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::", "[::]");

    /** The value of {@code troupe.link}. */
    public enum Choice {
        AUTO,
        SHM,
        TCP,
        ARTERY;

        public boolean allowsSharedMemory() {
            return this == AUTO || this == SHM;
        }
    }

    /**
     * Reads the settings from a whole configuration.
     *
     * @throws ConfigException naming the key, if one has a bad value
     */
    public static LinkSettings from(Config root) {
        Keys keys = new Keys(root);
        String advertisedHost = root.getString("troupe.advertised-host");
        if (WILDCARDS.contains(advertisedHost)) {
            throw keys.bad("troupe.advertised-host", "an address that other nodes can dial");
        }
        return new LinkSettings(
                keys.choice("troupe.link", Choice.class),
                root.getString("troupe.bind-host"),
                advertisedHost,
                keys.number("troupe.port", 0, MAX_PORT),
                keys.number("troupe.advertised-port", 0, MAX_PORT),
                keys.duration("troupe.connect-timeout"),
                keys.duration("troupe.handshake-timeout"),
                keys.duration("troupe.silence-timeout"),
                !root.getString("akka.remote.artery.transport").equals("aeron-udp"),
                Path.of(root.getString("troupe.shm.directory")),
                RingSize.fitting(ringBytes(keys), chunkBytes(keys, "troupe.shm.chunk-size")),
                chunkBytes(keys, "troupe.tcp.chunk-size"),
                ArteryLimits.within(
                        root.getBytes("akka.remote.artery.advanced.maximum-frame-size"),
                        root.getInt("akka.remote.artery.advanced.outbound-message-queue-size"),
                        keys.bytes(
                                "troupe.artery.window", ArteryLimits.MIN_WINDOW_BYTES, ArteryLimits.MAX_WINDOW_BYTES),
                        keys.duration("troupe.artery.ack-timeout")));
    }

    private static int ringBytes(Keys keys) {
        int bytes = keys.bytes("troupe.shm.ring-size", MIN_RING_BYTES, RingSize.MAX_RING_BYTES);
        if (Integer.bitCount(bytes) != 1) {
            throw keys.bad("troupe.shm.ring-size", "a power of two");
        }
        return bytes;
    }

    private static int chunkBytes(Keys keys, String key) {
        int bytes = keys.bytes(key, MIN_CHUNK_BYTES, Link.MAX_CHUNK_BYTES);
        if (bytes % 16 != 0) {
            throw keys.bad(key, "a multiple of 16");
        }
        return bytes;
    }
}
