package io.troupe.runtime.internal.cluster.launch;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.runtime.internal.join.Terms;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The defaults for a job with many ranks to each core of one host. At Akka's own pace its gossip and heartbeats would connect every
 * pair of nodes, and take more processor time than there is. They can be slow only where the launcher gives the verdicts.
 */
final class CrowdSettings {
    private static final int CROWDED_RANKS_PER_CORE = 4;
    private static final String CLUSTER = "akka.cluster.";
    private static final String DETECTOR = CLUSTER + "failure-detector.";
    private static final List<String> TIME_LIMITS = List.of(
            "troupe.join-timeout",
            "troupe.connect-timeout",
            "troupe.handshake-timeout",
            "troupe.silence-timeout",
            "troupe.stall-warning");

    private CrowdSettings() {}

    static Config forNode(NodeSettings node, int cores, Config root) {
        int crowd = node.size() / cores;
        if (crowd < CROWDED_RANKS_PER_CORE
                || !Terms.isLoopback(node.advertisedHost())
                || !root.getString(CLUSTER + "downing-provider-class").equals("akka.cluster.NoDowning")) {
            return root;
        }
        Config usual = ConfigFactory.defaultReference(CrowdSettings.class.getClassLoader());
        // A second of one rank's work takes this long.
        Duration second = Duration.ofSeconds(crowd);
        Map<String, Object> defaults = new HashMap<>();
        defaults.put(CLUSTER + "retry-unsuccessful-join-after", second);
        defaults.put(CLUSTER + "gossip-time-to-live", second);
        // Rank 0 is connected to every node already, so it does the gossiping.
        defaults.put(CLUSTER + "gossip-interval", node.rank() == 0 ? second.dividedBy(4) : second.multipliedBy(30));
        defaults.put(DETECTOR + "monitored-by-nr-of-members", 1);
        defaults.put(DETECTOR + "heartbeat-interval", second.multipliedBy(5));
        defaults.put(DETECTOR + "expected-response-after", second.multipliedBy(5));
        defaults.put(DETECTOR + "acceptable-heartbeat-pause", second.multipliedBy(10));
        defaults.put("akka.remote.artery.advanced.handshake-retry-interval", second);
        for (String limit : TIME_LIMITS) {
            defaults.put(limit, usual.getDuration(limit).multipliedBy(crowd).dividedBy(CROWDED_RANKS_PER_CORE));
        }
        return NodeSystems.withDefaults(root, defaults);
    }
}
