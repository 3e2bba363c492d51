package io.troupe.collectives.internal.algorithm.reduction;

import io.troupe.collectives.internal.schedule.Block;
import io.troupe.collectives.internal.schedule.ScheduleBuilder;

/**
 * A rank's running result in one segment. It starts as the input, unmoved, and lies in {@code home} from the first
 * message that it absorbs, so the input is never copied.
 */
final class Partial {
    static final int NOBODY = -1;

    private final ScheduleBuilder steps;
    private final Block home;
    private Block value;

    Partial(ScheduleBuilder steps, Block input, Block home) {
        this.steps = steps;
        this.value = input;
        this.home = home;
    }

    Block value() {
        return value;
    }

    /** A round that combines a peer's message with the value. */
    void absorb(int from, boolean incomingIsLeft) {
        steps.receiveReduce(from, incomingIsLeft, value, home);
        steps.awaitAll();
        value = home;
    }

    /** A round that sends the value as it stands and absorbs a message. Either peer may be {@link #NOBODY}. */
    void exchange(int to, int from, boolean incomingIsLeft) {
        if (to != NOBODY) {
            steps.send(value, to);
        }
        if (from == NOBODY) {
            steps.awaitAll();
        } else if (to == NOBODY || !value.equals(home)) {
            absorb(from, incomingIsLeft);
        } else {
            // The send reads home until the round ends, so the message has to wait beside it.
            steps.scope(() -> {
                Block incoming = steps.scratch(home.bytes());
                steps.receive(incoming, from);
                steps.awaitAll();
                steps.reduce(incomingIsLeft ? incoming : home, incomingIsLeft ? home : incoming, home);
            });
        }
    }

    /** Brings the value home if no message has. */
    void settle() {
        steps.copy(value, home);
        value = home;
    }
}
