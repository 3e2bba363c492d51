package io.troupe.collectives.internal.algorithm;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import io.troupe.collectives.internal.algorithm.pattern.Call;
import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Method;
import io.troupe.collectives.internal.schedule.Collective;
import io.troupe.collectives.internal.schedule.Place;
import io.troupe.collectives.internal.schedule.Schedule;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;
import io.troupe.collectives.internal.schedule.Shape;
import io.troupe.runtime.internal.settings.Keys;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns a call into one rank's schedule, by the configured algorithm or else the one that costs least. Immutable. */
public final class Planner {
    private static final String SECTION = "troupe.algorithms";
    private static final String SEGMENT_SIZE = SECTION + ".segment-size";
    private static final String AUTO = "auto";
    private static final int MAX_SEGMENT_SIZE = 1 << 30;

    private final Map<Collective, Algorithm> forced;
    private final long segmentSize;

    private Planner(Map<Collective, Algorithm> forced, long segmentSize) {
        this.forced = forced;
        this.segmentSize = segmentSize;
    }

    /** Reads {@code troupe.algorithms}. An unknown key or a bad value is a {@link ConfigException}. */
    public static Planner from(Config root) {
        Keys keys = new Keys(root);
        Map<Collective, Algorithm> forced = new EnumMap<>(Collective.class);
        for (Collective collective : Collective.values()) {
            String name = root.getString(key(collective));
            if (!name.equals(AUTO)) {
                String expected = "one of " + AUTO + ", " + String.join(", ", algorithms(collective));
                forced.put(
                        collective,
                        Catalogue.named(collective, name).orElseThrow(() -> keys.bad(key(collective), expected)));
            }
        }
        return new Planner(forced, keys.bytes(SEGMENT_SIZE, 1, MAX_SEGMENT_SIZE));
    }

    /** The full path of the setting that forces a collective's algorithm. */
    public static String key(Collective collective) {
        return SECTION + "." + collective.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The names that {@link #key} may be set to, besides {@code auto}. */
    public static List<String> algorithms(Collective collective) {
        return Catalogue.of(collective).stream().map(Algorithm::name).toList();
    }

    /** A planner for which one collective has this algorithm alone. */
    public Planner forcing(Collective collective, String name, Method method) {
        Map<Collective, Algorithm> more = new EnumMap<>(Collective.class);
        more.putAll(forced);
        more.put(collective, new Algorithm(name, method));
        return new Planner(more, segmentSize);
    }

    public Schedule plan(Shape shape, Place place) {
        Call call = Call.of(shape, place, segmentSize);
        CostModel model = CostModel.of(call);
        Algorithm algorithm = forced.get(shape.collective());
        if (algorithm == null || !algorithm.accepts(model)) {
            algorithm = Catalogue.choose(model);
        }
        ScheduleBuilder steps = new ScheduleBuilder();
        algorithm.method().plan(steps, call);
        return steps.build(algorithm.name());
    }
}
