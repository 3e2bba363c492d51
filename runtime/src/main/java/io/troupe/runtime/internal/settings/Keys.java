package io.troupe.runtime.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads keys within limits. A bad value is a {@link ConfigException} that names the key, the value and the limit. */
public final class Keys {
    /** Far enough from overflow that a deadline in nanoseconds is safe. */
    private static final Duration LONGEST = Duration.ofDays(100);

    private final Config root;

    public Keys(Config root) {
        this.root = root;
    }

    /** A duration as messages show it, such as "1.5 s". */
    public static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    public int bytes(String key, int least, int most) {
        return within(key, root.getBytes(key), least, most, " bytes");
    }

    public int number(String key, int least, int most) {
        return within(key, root.getLong(key), least, most, "");
    }

    public Duration duration(String key) {
        Duration value = root.getDuration(key);
        if (value.toMillis() < 1 || value.compareTo(LONGEST) > 0) {
            throw bad(key, "from 1 ms to " + LONGEST.toDays() + " days");
        }
        return value;
    }

    public Optional<Duration> durationOrOff(String key) {
        return root.getString(key).equals("off") ? Optional.empty() : Optional.of(duration(key));
    }

    /** The constant whose name, in lower case, is the key's value. */
    public <E extends Enum<E>> E choice(String key, Class<E> type) {
        E[] constants = type.getEnumConstants();
        List<String> names = Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(root.getString(key));
        if (index < 0) {
            throw bad(key, "one of " + String.join(", ", names));
        }
        return constants[index];
    }

    public ConfigException bad(String key, String expected) {
        return new ConfigException.BadValue(
                root.getValue(key).origin(), key, "it is " + root.getAnyRef(key) + " but must be " + expected);
    }

    private int within(String key, long value, int least, int most, String unit) {
        if (value < least || value > most) {
            throw bad(key, "from " + least + " to " + most + unit);
        }
        return (int) value;
    }
}
