package io.troupe.collectives.internal.objects;

import com.typesafe.config.Config;
import io.troupe.runtime.internal.settings.Keys;
import java.util.List;

/** The keys under {@code troupe.objects}. */
public record ObjectSettings(List<String> allow, int maxBytes, int maxDepth) {
    static final String ALLOW = "troupe.objects.allow";
    static final String MAX_SIZE = "troupe.objects.max-size";
    static final String MAX_DEPTH = "troupe.objects.max-depth";

    /** A bad value is a {@code ConfigException} that names its key. */
    public static ObjectSettings from(Config root) {
        Keys keys = new Keys(root);
        List<String> allow = root.getStringList(ALLOW);
        if (!allow.stream().allMatch(entry -> entry.matches("[^\\s*/;\\[]*[^\\s*/;\\[.](\\.\\*)?"))) {
            throw keys.bad(ALLOW, "a list of classes (com.acme.Point) and packages (com.acme.*)");
        }
        return new ObjectSettings(
                List.copyOf(allow), keys.bytes(MAX_SIZE, 1 << 10, 1 << 30), keys.number(MAX_DEPTH, 1, 1000));
    }

    String sizeLimit() {
        return "the limit of " + maxBytes + " bytes (" + MAX_SIZE + ")";
    }
}
