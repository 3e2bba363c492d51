package io.troupe.runtime.internal.cluster.launch;

import io.troupe.runtime.TroupeException;
import io.troupe.runtime.TroupeException.Reason;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** Blocking waits, for the threads of programs and tests; never for an actor. */
public final class Stages {
    private Stages() {}

    /** Returns the stage's value or throws its failure. {@code what} reads on from "interrupted while". */
    public static <T> T await(CompletionStage<T> stage, String what) {
        try {
            return stage.toCompletableFuture().get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TroupeException(Reason.INTERRUPTED, "interrupted while " + what);
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new TroupeException(Reason.OTHER, -1, "failed while " + what, failed.getCause());
        }
    }

    /** Waits for either outcome, through interrupts. */
    public static void awaitAtMost(Duration limit, CompletionStage<?> stage) {
        stage.handle((value, failure) -> true)
                .toCompletableFuture()
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
