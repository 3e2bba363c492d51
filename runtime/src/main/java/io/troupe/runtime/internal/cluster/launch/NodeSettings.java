package io.troupe.runtime.internal.cluster.launch;

import com.typesafe.config.Config;
import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.cluster.JobSecret;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.settings.Keys;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The {@code troupe.node.*} keys of a launched rank, checked and with their defaults worked out. */
public record NodeSettings(
        String name,
        int size,
        int rank,
        Optional<Seed> seed,
        String bindHost,
        String advertisedHost,
        int port,
        JobSecret secret,
        boolean elastic) {
    static final String SECRET_VARIABLE = "TROUPE_SECRET";

    static final String SECRET = "troupe.node.secret";
    static final String RANK = "troupe.node.rank";
    static final String BIND_HOST = "troupe.node.bind-host";
    static final String SIZE = "troupe.node.size";
    static final String SEED = "troupe.node.seed";
    static final String ADVERTISED_HOST = "troupe.node.advertised-host";
    static final String PORT = "troupe.node.port";
    static final String SECRET_FILE = "troupe.node.secret-file";
    static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int SHORTEST_SECRET = 16;
    private static final int LONGEST_SECRET_FILE = 4096;
    static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::", "[::]");

    /** Empty if no launcher started this process. */
    public static Optional<NodeSettings> from(Config root, Map<String, String> environment) {
        Keys keys = new Keys(root);
        int size = keys.number(SIZE, 0, Candidate.MAX_SIZE);
        if (size == 0) {
            return Optional.empty();
        }
        boolean elastic = root.getBoolean("troupe.node.elastic");
        int rank = keys.number(RANK, 0, elastic ? Integer.MAX_VALUE : size - 1);
        Optional<Seed> seed =
                text(root, SEED).map(text -> Seed.parse(text).orElseThrow(() -> keys.bad(SEED, "HOST:PORT")));
        Optional<Seed> ownAddress = seed.filter(any -> rank == 0 && !elastic);
        Optional<String> bindHost = text(root, BIND_HOST);
        String advertisedHost = text(root, ADVERTISED_HOST)
                .or(() -> ownAddress.map(Seed::host))
                .or(() -> bindHost)
                .orElse(NodeSystems.LOOPBACK);
        int port = keys.number(PORT, 0, Seed.MAX_PORT);
        if (WILDCARDS.contains(advertisedHost)) {
            throw keys.bad(ADVERTISED_HOST, "an address that other nodes can dial, not " + advertisedHost);
        }
        if (ownAddress.isPresent()) {
            // Artery drops whatever is addressed to another spelling of its own address.
            if (!advertisedHost.equals(ownAddress.get().host())) {
                throw keys.bad(ADVERTISED_HOST, "the seed's host on rank 0, which is the seed " + ownAddress.get());
            }
            if (port != 0 && port != ownAddress.get().port()) {
                throw keys.bad(PORT, "the seed's port on rank 0, which is the seed " + ownAddress.get());
            }
        }
        return Optional.of(new NodeSettings(
                root.getString("troupe.node.name"),
                size,
                rank,
                seed,
                bindHost.orElse(advertisedHost),
                advertisedHost,
                ownAddress.map(Seed::port).orElse(port),
                secret(root, environment, elastic ? Candidate.MAX_SIZE : size),
                elastic));
    }

    static JobSecret secret(Config root, Map<String, String> environment, int size) {
        String secret = text(root, SECRET)
                .or(() -> text(root, SECRET_FILE).map(file -> read(Path.of(file))))
                .orElse(environment.getOrDefault(SECRET_VARIABLE, ""))
                .strip();
        if (secret.isEmpty() && size == 1) {
            return new JobSecret(UUID.randomUUID().toString());
        }
        if (secret.length() < SHORTEST_SECRET) {
            throw new TroupeException(
                    TroupeException.Reason.OTHER,
                    "the job's secret has " + secret.length() + " characters but needs " + SHORTEST_SECRET
                            + " or more; give every rank the same one in " + SECRET_VARIABLE + " or " + SECRET_FILE);
        }
        return new JobSecret(secret);
    }

    private static String read(Path file) {
        try (var in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LONGEST_SECRET_FILE + 1);
            if (bytes.length > LONGEST_SECRET_FILE) {
                throw new IOException("it is longer than " + LONGEST_SECRET_FILE + " bytes");
            }
            String text = new String(bytes, StandardCharsets.UTF_8);
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (IOException e) {
            throw new TroupeException(
                    TroupeException.Reason.IO, -1, "cannot read " + file + " (" + SECRET_FILE + "): " + e, e);
        }
    }

    static Optional<String> text(Config root, String key) {
        return Optional.of(root.getString(key)).filter(text -> !text.isEmpty());
    }
}
