package io.troupe.spark;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** Troupe's settings, as the driver's configuration gives them. The keys are those under {@code troupe}. */
record SparkSettings(Map<String, String> values) implements Serializable {
    private static final String PREFIX = "spark.troupe.";

    /** A job that encrypts its shuffles means its collectives to be encrypted too. */
    static SparkSettings of(SparkConf conf) {
        Map<String, String> values = ScalaBridge.settingsUnder(PREFIX, conf);
        if (Stream.of(
                        "spark.network.crypto.enabled",
                        "spark.authenticate.enableSaslEncryption",
                        "spark.ssl.rpc.enabled")
                .anyMatch(key -> conf.getBoolean(key, false))) {
            values.putIfAbsent("encrypt-links", "on");
        }
        return new SparkSettings(values);
    }

    /** @param host where other executors reach this one */
    Config onExecutor(String host) {
        // Akka takes no name with an underscore, and Troupe then finds the machine's address.
        Config config = host.contains("_")
                ? ConfigFactory.empty()
                : ConfigFactory.parseMap(Map.of("node.advertised-host", host));
        for (Map.Entry<String, String> setting : values.entrySet()) {
            config = config.withValue(
                    setting.getKey(),
                    valueOf(PREFIX + setting.getKey(), setting.getValue().strip()));
        }
        return config.atKey("troupe");
    }

    /** A list is in brackets. Anything else is text, which the key's reader converts. */
    private static ConfigValue valueOf(String key, String text) {
        return text.startsWith("[")
                ? ConfigFactory.parseString(
                                "list = " + text, ConfigParseOptions.defaults().setOriginDescription(key))
                        .getList("list")
                : ConfigValueFactory.fromAnyRef(text, key);
    }
}
