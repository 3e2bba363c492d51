package io.troupe.runtime.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.time.Duration;
import java.util.Optional;

/**
 * The runtime's {@code troupe.*} keys, checked. reference.conf describes each.
 *
 * @param eagerLimit in bytes
 * @param eagerCredit in bytes
 * @param memoryBudget in bytes
 * @param callTimeout empty when off
 */
public record Settings(
        int eagerLimit,
        int eagerCredit,
        int memoryBudget,
        Spin spin,
        Duration joinTimeout,
        Duration stallWarning,
        Optional<Duration> callTimeout,
        Duration unreachableTimeout,
        Duration silenceTimeout,
        Duration leaveBehindAfter) {
    private static final int MAX_EAGER_LIMIT = 16 << 20;
    public static final int MIN_EAGER_CREDIT = 1 << 10;
    public static final int MAX_EAGER_CREDIT = 1 << 30;

    public enum Spin {
        AUTO,
        ON,
        OFF
    }

    /**
     * Reads the settings from a whole configuration.
     *
     * @throws ConfigException naming the key, if one has a bad value
     */
    public static Settings from(Config root) {
        Keys keys = new Keys(root);
        int eagerLimit = keys.bytes("troupe.eager-limit", 0, MAX_EAGER_LIMIT);
        return new Settings(
                eagerLimit,
                keys.bytes("troupe.eager-credit", Math.max(eagerLimit, MIN_EAGER_CREDIT), MAX_EAGER_CREDIT),
                keys.bytes("troupe.memory-budget", 0, Integer.MAX_VALUE),
                keys.choice("troupe.spin", Spin.class),
                keys.duration("troupe.join-timeout"),
                keys.duration("troupe.stall-warning"),
                keys.durationOrOff("troupe.call-timeout"),
                keys.duration("troupe.unreachable-timeout"),
                keys.duration("troupe.silence-timeout"),
                keys.duration("troupe.leave-behind-after"));
    }
}
