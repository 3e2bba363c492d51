package io.troupe.samples.kmeans;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A run as one node sees it, and as the HTTP API shows it.
 *
 * @param startedOn how many nodes were invited
 * @param nodes how many are still in it
 */
record RunStatus(
        String id,
        State state,
        int iteration,
        int startedOn,
        int nodes,
        List<List<Double>> centroids,
        @Nullable String error) {
    enum State {
        JOINING,
        TRAINING,
        VERIFIED,
        FAILED;

        boolean isFinal() {
            return this == VERIFIED || this == FAILED;
        }

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static RunStatus joining(String id, int nodes) {
        return new RunStatus(id, State.JOINING, 0, nodes, nodes, List.of(), null);
    }

    static String reason(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null
                ? reason(failure.getCause())
                : String.valueOf(failure.getMessage());
    }

    RunStatus failed(String why) {
        return new RunStatus(id, State.FAILED, iteration, startedOn, nodes, List.of(), why);
    }
}
