package io.troupe.collectives.internal.algorithm.model;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.internal.algorithm.Planner;
import io.troupe.collectives.internal.schedule.Collective;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Planners with settings of a test's choosing. */
public final class Planners {
    private static final Config DEFAULTS = ConfigFactory.defaultReference().withOnlyPath("troupe.algorithms");

    /** Reading the settings takes longer than a small trial. */
    private static final Map<Map<String, ?>, Planner> MADE = new ConcurrentHashMap<>();

    private Planners() {}

    public static Planner with(Map<String, ?> settings) {
        return MADE.computeIfAbsent(
                settings,
                absent -> Planner.from(ConfigFactory.parseMap(settings).withFallback(DEFAULTS)));
    }

    public static Planner automatic() {
        return with(Map.of());
    }

    public static Planner forcing(Collective collective, String algorithm) {
        return with(Map.of(Planner.key(collective), algorithm));
    }

    public static Planner forcing(Collective collective, String algorithm, long segmentSize) {
        return with(Map.of(Planner.key(collective), algorithm, "troupe.algorithms.segment-size", segmentSize));
    }
}
