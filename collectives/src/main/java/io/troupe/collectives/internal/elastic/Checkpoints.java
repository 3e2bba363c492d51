package io.troupe.collectives.internal.elastic;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.internal.rank.Environment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When a member saves the state, if it is its turn: at once, then at intervals in the background, and as it leaves on a signal. */
final class Checkpoints {

    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

    private final CheckpointFile file;
    private final Duration interval;
    private final Environment environment;
    private CompletableFuture<Void> saving = CompletableFuture.completedFuture(null);
    private long dueNanos;

    Checkpoints(CheckpointFile file, Duration interval, Environment environment) {
        this.file = file;
        this.interval = interval;
        this.environment = environment;
        this.dueNanos = environment.clock().nanos();
    }

    boolean isDue() {
        return saving.isDone() && environment.clock().nanos() - dueNanos >= 0;
    }

    /** The loop is worth more than its checkpoint, so a failure is logged, and the next save tries again. */
    void save(PackedState state) {
        dueNanos = environment.clock().nanos() + interval.toNanos();
        saving = CompletableFuture.runAsync(
                        () -> file.write(state), environment.progress().callbacks())
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        LOG.error("The loop goes on without a new checkpoint", failure.getCause());
                    }
                });
    }

    /** Waits for the last save, and throws if that fails. */
    void finish(@Nullable PackedState state) {
        if (state != null) {
            saving = saving.handleAsync(
                    (done, earlier) -> {
                        file.write(state);
                        return null;
                    },
                    environment.progress().callbacks());
        }
        try {
            saving.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof TroupeException known ? known : failed;
        }
    }
}
