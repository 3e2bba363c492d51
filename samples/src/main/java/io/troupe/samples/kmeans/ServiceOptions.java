package io.troupe.samples.kmeans;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import io.troupe.samples.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The service's flags. Each only sets keys of its configuration. */
@Command(
        name = "kmeans-service",
        sortOptions = false,
        description = {
            "A cluster service that trains k-means when asked over HTTP.",
            "Without seeds, the ranks of a job each start a node, train once and stop."
        })
final class ServiceOptions {
    private static final String ARTERY = "akka.remote.artery.";
    static final int MAX_PORT = 65_535;

    private final Map<String, Object> keys = new HashMap<>();
    private Config file = ConfigFactory.empty();

    @Option(names = "--seeds", paramLabel = "HOST:PORT,...", description = "Every node, in the same order on all.")
    void seeds(String seeds) {
        keys.put("kmeans.seeds", List.of(seeds.split(",", -1)));
    }

    @Option(names = "--host", paramLabel = "HOST", description = "What other nodes call this one (default 127.0.0.1).")
    void host(String host) {
        keys.put(ARTERY + "canonical.hostname", host);
    }

    @Option(names = "--bind", paramLabel = "HOST", description = "Where all three ports listen (default: the host).")
    void bind(String host) {
        keys.put(ARTERY + "bind.hostname", host);
    }

    @Option(names = "--port", paramLabel = "PORT", description = "Akka's port (default 25520).")
    void port(int port) {
        putPort(ARTERY + "canonical.port", port);
    }

    @Option(names = "--link-port", paramLabel = "PORT", description = "Troupe's port (default 25521).")
    void linkPort(int port) {
        putPort("troupe.port", port);
    }

    @Option(names = "--http-port", paramLabel = "PORT", description = "The API's port (default 8080).")
    void httpPort(int port) {
        putPort("kmeans.http.port", port);
    }

    @Option(
            names = "--tls",
            paramLabel = "DIR",
            description = "Mutual TLS between nodes, with tls.key, tls.crt and ca.crt.")
    void tls(Path directory) {
        keys.put(ARTERY + "transport", "tls-tcp");
        keys.put(ARTERY + "ssl.ssl-engine-provider", "akka.remote.artery.tcp.ssl.RotatingKeysSSLEngineProvider");
        Map.of("key-file", "tls.key", "cert-file", "tls.crt", "ca-cert-file", "ca.crt")
                .forEach((key, name) -> {
                    Path pem = directory.resolve(name);
                    if (!Files.isReadable(pem)) {
                        throw new UsageException("cannot read " + pem);
                    }
                    keys.put(ARTERY + "ssl.rotating-keys-engine." + key, pem.toString());
                });
    }

    @Option(names = "--config", paramLabel = "FILE", description = "More settings, in HOCON.")
    void config(Path path) {
        try {
            file = ConfigFactory.parseFile(
                    path.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
        } catch (ConfigException e) {
            throw new UsageException("cannot read the settings in " + e.getMessage());
        }
    }

    /** Flags, over system properties, over the file, over {@code defaults}, over the service's own settings. */
    Config toConfig(Config defaults) {
        return ConfigFactory.parseMap(keys, "the command line")
                .withFallback(ConfigFactory.load(file.withFallback(defaults)
                        .withFallback(ConfigFactory.parseResources(ServiceOptions.class, "kmeans-service.conf"))));
    }

    private void putPort(String key, int port) {
        if (port < 0 || port > MAX_PORT) {
            throw new UsageException("port " + port + " is not from 0 to " + MAX_PORT);
        }
        keys.put(key, port);
    }
}
