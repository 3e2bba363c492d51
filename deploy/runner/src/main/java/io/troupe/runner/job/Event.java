package io.troupe.runner.job;

import io.troupe.runner.channel.Message;
import java.time.Instant;

/** What the {@link Job} waits for. */
sealed interface Event {
    record Heard(int rank, Message message) implements Event {}

    /** Comes after all that was {@link Heard} from the rank. */
    record Exited(int rank, int status, Instant when) implements Event {}

    /** The job must end for a reason that is not a rank's. */
    record Cancelled(int status, String reason) implements Event {}
}
