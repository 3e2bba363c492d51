package io.troupe.collectives.internal.engine;

import io.troupe.collectives.internal.call.Call;
import io.troupe.runtime.TroupeException.Reason;
import io.troupe.runtime.internal.channel.Contexts;
import io.troupe.runtime.internal.request.Failure;
import io.troupe.runtime.internal.request.Promise;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** A collective that makes something with a channel of its own, such as a communicator. It is used once. */
public final class Creation<T> {
    /** What the members of a new channel now share: its context, and a name that says which call made it. */
    public record Birth(long context, String label) {}

    private final Promise<T> promise;
    private final Submission submission;

    /** {@code make} runs under the progress lock, once the call has ended well. */
    public Creation(Engine parent, Call call, Function<Birth, T> make) {
        Run run = new Run(parent, call);
        Promise<T> result = new Promise<>(run.progress(), run::describe, run);
        run.then(() -> {
            Failure failure = run.failure();
            if (failure != null) {
                result.fail(failure);
                return;
            }
            long context = Contexts.derive(parent.channel().context(), run.number());
            try {
                result.fulfil(make.apply(new Birth(context, call.kind() + "#" + run.number())));
            } catch (IllegalArgumentException e) {
                result.fail(Failure.of(Reason.MISMATCH, String.valueOf(e.getMessage())));
            }
        });
        this.promise = result;
        this.submission = new Submission(parent, result, run, null);
    }

    public T await() {
        submission.await();
        return promise.value();
    }

    public CompletionStage<T> begin() {
        submission.begin();
        return promise.valueStage();
    }
}
