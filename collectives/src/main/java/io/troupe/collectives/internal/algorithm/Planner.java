package io.troupe.collectives.internal.algorithm;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Shape;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a call into one rank's schedule, by the configured algorithm or else the table's. Immutable. */
public final class Planner {
    private static final String SECTION = "troupe.algorithms";
    private static final String SEGMENT_SIZE = SECTION + ".segment-size";
    private static final String AUTO = "auto";
    private static final long MAX_SEGMENT_SIZE = 1L << 30;

    private final Map<Collective, Algorithm> forced;
    private final long segmentSize;

    private Planner(Map<Collective, Algorithm> forced, long segmentSize) {
        this.forced = forced;
        this.segmentSize = segmentSize;
    }

    /** Reads {@code troupe.algorithms}. An unknown key or a bad value is an {@link IllegalArgumentException}. */
    public static Planner from(Config root) {
        try {
            requireKnownKeys(root);
            return new Planner(forcedBy(root), segmentSizeIn(root));
        } catch (ConfigException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** The full path of the setting that forces a collective's algorithm. */
    public static String key(Collective collective) {
        return SECTION + "." + collective.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The names that {@link #key} may be set to, besides {@code auto}. */
    public static List<String> algorithms(Collective collective) {
        return Catalogue.of(collective).stream().map(Algorithm::name).toList();
    }

    public Schedule plan(Shape shape, Place place) {
        Call call = Call.of(shape, place, segmentSize);
        Algorithm algorithm = forced.get(shape.collective());
        if (algorithm == null || !algorithm.accepts(call)) {
            algorithm = Catalogue.choose(call);
        }
        ScheduleBuilder steps = new ScheduleBuilder();
        algorithm.method().plan(steps, call);
        return steps.build(algorithm.name());
    }

    private static void requireKnownKeys(Config root) {
        List<String> known = Stream.concat(
                        Stream.of(SEGMENT_SIZE),
                        Arrays.stream(Collective.values()).map(Planner::key))
                .map(key -> key.substring(SECTION.length() + 1))
                .toList();
        for (String name : root.getObject(SECTION).keySet()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(
                        "%s.%s is not a setting; there are %s".formatted(SECTION, name, String.join(", ", known)));
            }
        }
    }

    private static Map<Collective, Algorithm> forcedBy(Config root) {
        Map<Collective, Algorithm> forced = new EnumMap<>(Collective.class);
        for (Collective collective : Collective.values()) {
            String name = root.getString(key(collective));
            if (!name.equals(AUTO)) {
                forced.put(collective, Catalogue.named(collective, name).orElseThrow(() -> unknown(collective, name)));
            }
        }
        return forced;
    }

    private static IllegalArgumentException unknown(Collective collective, String name) {
        return new IllegalArgumentException("%s is \"%s\", but must be one of %s, %s"
                .formatted(key(collective), name, AUTO, String.join(", ", algorithms(collective))));
    }

    private static long segmentSizeIn(Config root) {
        long bytes = root.getBytes(SEGMENT_SIZE);
        if (bytes < 1 || bytes > MAX_SEGMENT_SIZE) {
            throw new IllegalArgumentException(
                    "%s is %s bytes, but must be from 1 to %s".formatted(SEGMENT_SIZE, bytes, MAX_SEGMENT_SIZE));
        }
        return bytes;
    }
}
