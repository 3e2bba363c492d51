package io.troupe.runtime.internal.alarm;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.Effect;
import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.typed.javadsl.Behaviors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AlarmsTest {
    private record Ring(int id) implements Alarms.Alarm {}

    private final List<Ring> heard = new ArrayList<>();
    private final AtomicReference<Alarms<Ring>> alarms = new AtomicReference<>();
    private final BehaviorTestKit<Ring> actor = BehaviorTestKit.create(Alarms.with(Ring.class, made -> {
        alarms.set(made);
        return Behaviors.receiveMessage(ring -> {
            heard.add(ring);
            return Behaviors.same();
        });
    }));

    /** Returns what the scheduler would send. */
    private Ring set(int id) {
        alarms.get().set(new Ring(id), Duration.ofSeconds(1));
        return (Ring) ((Effect.Scheduled<?>) actor.getEffect()).message();
    }

    @Test
    void anAlarmRingsOnceAndUnwrapped() {
        Ring ring = set(1);
        assertThat(alarms.get().isSet(new Ring(1))).isTrue();
        actor.run(ring);
        actor.run(ring);
        assertThat(heard).containsExactly(new Ring(1));
        assertThat(alarms.get().isSet(new Ring(1))).isFalse();
    }

    @Test
    void oneThatWasCancelledOrReplacedInTheMailboxIsDropped() {
        Ring cancelled = set(1);
        Ring replaced = set(2);
        Ring replacement = set(2);
        alarms.get().cancel(new Ring(1));
        actor.run(cancelled);
        actor.run(replaced);
        assertThat(heard).isEmpty();
        actor.run(replacement);
        assertThat(heard).containsExactly(new Ring(2));
    }
}
