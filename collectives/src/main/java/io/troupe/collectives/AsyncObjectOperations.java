package io.troupe.collectives;

import io.troupe.collectives.internal.call.Kind;
import io.troupe.collectives.internal.engine.CommunicatorHandle;
import io.troupe.collectives.internal.engine.PhasedCollective;
import io.troupe.collectives.internal.engine.PhasedCollective.Plan;
import io.troupe.collectives.internal.exchange.ObjectReceive;
import io.troupe.runtime.internal.request.Operation;
import io.troupe.runtime.internal.request.Stages;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link ObjectOperations} without blocking, as an actor needs them; see {@link ObjectOperations#async()}.
 *
 * <p>A call serializes its arguments before it returns, so the caller may change them at once, and an object that cannot
 * be sent throws there. Decoding and merging run on Troupe's callback threads, so a {@code merge} must not touch an
 * actor's state. Stages complete as those of {@link io.troupe.runtime.Request#toCompletionStage()} do. Collectives take their turns, and
 * messages their places, in the order of the calls. Cancelling a stage does not cancel its call, except for a receive.
 */
public final class AsyncObjectOperations {
    private final ObjectOperations objects;
    private final CommunicatorHandle handle;

    AsyncObjectOperations(ObjectOperations objects, CommunicatorHandle handle) {
        this.objects = objects;
        this.handle = handle;
    }

    /** See {@link ObjectOperations#send}. */
    public CompletionStage<Void> send(@Nullable Object value, int destination, int tag) {
        return handle.begin(objects.sending(value, destination, tag))
                .toCompletionStage()
                .thenAccept(status -> {});
    }

    /**
     * See {@link ObjectOperations#receive(int, int)}. Cancelling the stage withdraws the receive; if a message has matched
     * already, its object is dropped.
     */
    public <T extends @Nullable Object> CompletionStage<T> receive(int source, int tag) {
        return decoded(handle, objects.receiving(source, tag));
    }

    /** See {@link ObjectOperations#receive(Message)}. */
    public <T extends @Nullable Object> CompletionStage<T> receive(Message message) {
        return decoded(message.communicator, objects.receiving(message));
    }

    private static <T extends @Nullable Object> CompletionStage<T> decoded(
            CommunicatorHandle on, ObjectReceive receive) {
        Operation call = on.begin(receive.call());
        CompletionStage<T> object = call.toCompletionStage()
                .handleAsync(
                        (status, failure) -> receive.result(Operation::await),
                        call.progress().callbacks());
        return Stages.cancellable(object, call::cancel, dropped -> {});
    }

    /** See {@link ObjectOperations#bcast}. */
    public <T extends @Nullable Object> CompletionStage<T> bcast(@Nullable T value, int root) {
        return begin(() -> objects.exchange(Kind.BCAST_OBJECT, root).bcast(value));
    }

    /** See {@link ObjectOperations#gather}. */
    public <T extends @Nullable Object> CompletionStage<List<T>> gather(T value, int root) {
        return begin(() -> objects.exchange(Kind.GATHER_OBJECTS, root).gather(value));
    }

    /** See {@link ObjectOperations#allgather}. */
    public <T extends @Nullable Object> CompletionStage<List<T>> allgather(T value) {
        return begin(() -> objects.exchange(Kind.ALLGATHER_OBJECTS, 0).allgather(value));
    }

    /** See {@link ObjectOperations#scatter}. */
    public <T extends @Nullable Object> CompletionStage<T> scatter(@Nullable List<? extends T> values, int root) {
        return begin(() -> objects.exchange(Kind.SCATTER_OBJECTS, root).scatter(values));
    }

    /** See {@link ObjectOperations#alltoall}. */
    public <T extends @Nullable Object> CompletionStage<List<T>> alltoall(List<? extends T> values) {
        return begin(() -> objects.exchange(Kind.ALLTOALL_OBJECTS, 0).alltoall(values));
    }

    /** See {@link ObjectOperations#reduce}. */
    public <T extends @Nullable Object> CompletionStage<@Nullable T> reduce(
            T value, BinaryOperator<T> merge, int root) {
        return begin(() -> objects.exchange(Kind.REDUCE_OBJECTS, root).reduce(value, merge));
    }

    /** See {@link ObjectOperations#allreduce}. */
    public <T extends @Nullable Object> CompletionStage<T> allreduce(T value, BinaryOperator<T> merge) {
        return begin(() -> objects.exchange(Kind.ALLREDUCE_OBJECTS, 0).reduce(value, merge));
    }

    private <T extends @Nullable Object> CompletionStage<T> begin(Supplier<Plan<T>> prepare) {
        return PhasedCollective.begin(handle, prepare);
    }
}
