package io.troupe.runtime.internal.cluster.launch;

import static io.troupe.runtime.internal.cluster.launch.NodeSystems.withDefaults;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The defaults that depend on how long news takes to spread through a cluster, and so on its size. */
final class DowningSettings {
    private static final String STABLE_AFTER = "akka.cluster.split-brain-resolver.stable-after";

    /** Akka's advised minimum for up to so many nodes. Its table ends at 1,000. */
    private static final NavigableMap<Integer, Integer> STABLE_AFTER_SECONDS =
            new TreeMap<>(Map.of(10, 10, 20, 13, 50, 17, 100, 20, 1000, 30, Integer.MAX_VALUE, 40));

    /** More than the failure detector takes to find a node unreachable. */
    private static final Duration TO_NOTICE = Duration.ofSeconds(30);

    private DowningSettings() {}

    static Config forSize(int nodes, Config root) {
        Duration advised =
                Duration.ofSeconds(STABLE_AFTER_SECONDS.ceilingEntry(nodes).getValue());
        Config config = withDefaults(root, Map.of(STABLE_AFTER, advised));
        Duration stableAfter = config.getDuration(STABLE_AFTER);
        // The longest that Akka advises. With more, one side of a partition may run on after the other has downed it.
        config = withDefaults(config, Map.of("akka.cluster.split-brain-resolver.down-all-when-unstable", stableAfter));
        // A peer that only pauses must not lose its link before the cluster would give up on it.
        return withDefaults(config, Map.of("troupe.connect-timeout", TO_NOTICE.plus(stableAfter)));
    }
}
