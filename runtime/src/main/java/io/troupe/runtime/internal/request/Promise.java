package io.troupe.runtime.internal.request;

import io.troupe.runtime.Status;
import io.troupe.runtime.internal.progress.Progress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call made of other calls, which ends with a value. Abandoning it abandons them. */
public final class Promise<T> extends Operation {
    private final Supplier<String> description;
    private final List<Operation> parts;
    private @Nullable T value;

    public Promise(Progress progress, Supplier<String> description, Operation... parts) {
        super(progress);
        this.description = description;
        this.parts = List.of(parts);
    }

    public static <T> Promise<T> fulfilled(Progress progress, Supplier<String> description, T value) {
        Promise<T> promise = new Promise<>(progress, description);
        promise.fulfil(value);
        return promise;
    }

    /** Under the lock. */
    public void fulfil(T result) {
        value = result;
        complete(Status.EMPTY);
    }

    /** Once it has ended well. */
    public T value() {
        return Objects.requireNonNull(value);
    }

    public List<Operation> parts() {
        return parts;
    }

    public CompletionStage<T> valueStage() {
        return toCompletionStage().thenApply(status -> value());
    }

    @Override
    public void abandon(Failure why) {
        for (Operation part : parts) {
            if (!part.isDone()) {
                part.abandon(why);
            }
        }
        fail(why);
    }

    @Override
    public void cancel() {
        parts.forEach(Operation::cancel);
    }

    @Override
    public String describe() {
        return description.get();
    }
}
